"""The source of the layers that `layers.yaml` lists."""

from __future__ import annotations

import ast
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pirjax.codegen import source
from pirjax.codegen.definitions import Definition, Sources

_FORMATS = {1: "NCL", 2: "NCHW", 3: "NCDHW"}
_BASES = [
    f"pirjax.nn.layer.{name}" for name in ("bases", "conv_bases", "batch_norm", "normalization")
]
_HELPERS = {
    "F": ("pirjax.nn", "functional as F"),
    "aliased": ("pirjax.tensor.conventions", "aliased"),
    "require": ("pirjax.tensor.checks", "require"),
    "synonym": ("pirjax.nn.layer.bases", "synonym"),
}


@dataclass
class Row:
    """A layer in the table. Lists of names are separated by spaces."""

    name: str
    function: str = ""
    """What `forward` calls. Its required tensors are the inputs, and `training` is the mode."""
    package: str = "nn.functional"
    """Where the function is."""
    base: str = "FunctionLayer"
    takes: str = ""
    """The constructor's parameters, unless they are all the others, in their order."""
    per_call: str = ""
    """An option that `forward` takes too."""
    renames: dict[str, str] = field(default_factory=dict)
    """The layer's names for the function's parameters. The other keys use the layer's names."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """Other defaults, or "required". For a parameter that is not taken, the value to pass."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Second names of parameters, as keywords and as attributes."""
    shows: str = ""
    """The settings to print, unless all. One marked `?` is left out while it has its default."""
    attributes: dict[str, str] = field(default_factory=dict)
    """The source of class attributes."""
    decorator: str = ""
    """One of the function's decorators that the constructor needs too."""
    then: str = ""
    """A last statement for the constructor."""
    also: str = ""
    """A second name for the class."""
    summary: str = ""
    """The docstring's first line, unless it is the function's."""
    args: dict[str, str] = field(default_factory=dict)
    """`Args:` entries in place of those of the function or the base."""


class Parameter(NamedTuple):
    name: str
    original: str
    """Its name in the function or the base."""
    annotation: str
    default: str
    is_keyword_only: bool

    @property
    def is_input(self) -> bool:
        return self.annotation == "TensorLike" and not self.default


class LayerModule(NamedTuple):
    classes: list[str]
    names: list[str]
    imports: defaultdict[str, set[str]]
    """The names that the classes use, by the module that they come from."""


def layer_modules(generated: Mapping[str, str]) -> dict[str, LayerModule]:
    """The layers of each module, given the texts of the generated functions by their paths."""
    table = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    sources, modules = Sources(generated), {}
    for family, rows in table.items():
        module = modules[f"nn.layer.{family}"] = LayerModule([], [], defaultdict(set))
        written: dict[str, Definition] = {}
        for row in _for_each_rank(rows):
            layer = _LayerWriter(row, sources, written)
            text = layer.source()
            tree = ast.parse(text)
            written[row.name] = Definition(layer.model.module, tree.body[0])
            module.classes.append(text)
            module.names.extend(filter(None, [row.name, row.also]))
            for origin, name in layer.imports(tree):
                module.imports[origin].add(name)
    return modules


def _for_each_rank(rows: Mapping[str, dict[str, Any]]) -> Iterator[Row]:
    for name, row in rows.items():
        for rank in row.pop("ranks", _FORMATS if "<n>" in name else [1]):
            text = json.dumps({"name": name, **row})
            text = text.replace("<n>", str(rank)).replace("<format>", _FORMATS[rank])
            yield Row(**json.loads(text))


class _LayerWriter:
    """Writes one class after its model, which is the function that it calls, or else its base."""

    def __init__(self, row: Row, sources: Sources, written: Mapping[str, Definition]) -> None:
        self.row, self.sources = row, sources
        origins = (module for module in _BASES if sources.origin(module, row.base))
        self.model = self.base = written.get(row.base) or sources.find(next(origins), row.base)
        if row.function:
            self.model = sources.find(f"pirjax.{row.package}", row.function)
        signature = self.model.node if row.function else _methods(self.base)["__init__"]
        self.parameters = {p.name: p for p in _parameters(signature.args, row)}
        self.inputs = [p for p in self.parameters.values() if p.is_input]
        others = [n for n, p in self.parameters.items() if not p.is_input and n != "training"]
        self.settings = [self.parameters[name] for name in row.takes.split() or others]
        entries = sources.entries(self.model)
        self.entries = {row.renames.get(name, name): entries[name] for name in entries} | row.args

    def source(self) -> str:
        row, methods = self.row, [self._constructor()]
        summary = row.summary or (ast.get_docstring(self.model.node) or "").partition("\n\n")[0]
        attributes = [f"{name} = {value}" for name, value in row.attributes.items()]
        if row.function:
            summary += f"\n\nThis is `{row.package}.{row.function}` as a layer."
            attributes += self._declarations()
            methods.append(self._forward())
        if row.shows or (row.function and "extra_repr" not in _methods(self.base)):
            methods.append(self._extra_repr())
        docstring = _docstring(1, summary, self.settings, self.entries)
        body = [docstring, "".join(f"    {line}\n" for line in attributes), *methods]
        second_name = f"\n\n{row.also} = {row.name}\n" if row.also else ""
        return f"class {row.name}({row.base}):\n" + "\n".join(filter(None, body)) + second_name

    def imports(self, tree: ast.Module) -> Iterator[tuple[str, str]]:
        """Each global name in the class comes from where its model or its base has it."""
        scopes = self.model.module, self.base.module
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for name in used - self.parameters.keys():
            origins = (self.sources.origin(module, name) for module in scopes)
            if name in _HELPERS:
                yield _HELPERS[name]
            elif origin := next(filter(None, origins), None):
                yield origin, name

    def _declarations(self) -> list[str]:
        names = [p.name for p in self.settings]
        synonyms = {f"_{name}": name for name in names}
        synonyms |= {self.row.aliases[name]: name for name in names if name in self.row.aliases}
        declared = [f"{p.name}: {p.annotation}" for p in self.settings]
        return declared + [f'{synonym} = synonym("{name}")' for synonym, name in synonyms.items()]

    def _constructor(self) -> str:
        row, passed = self.row, {p.name: p.name for p in self.settings}
        passed |= {n: self.parameters[n].default for n in row.defaults if n not in passed}
        return (
            (_aliased(row.aliases, self.settings) if row.aliases else "")
            + (f"    @{row.decorator}\n" if row.decorator else "")
            + _header("__init__", self.settings, "None")
            + _statement("super().__init__", [], passed)
            + (f"        {row.then}\n" if row.then else "")
        )

    def _forward(self) -> str:
        row, taken, entries = self.row, list(self.inputs), dict(self.entries)
        options = {p.original: f"self.{p.name}" for p in self.settings}
        if "training" in self.parameters:
            options["training"] = "self.training"
        if name := row.per_call:
            taken.append(self.parameters[name])
            if options.setdefault(name, name) != name:
                options[name] += f" if {name} is None else {name}"
                entries[name] = "If given, it replaces the layer's."
        function = f"F.{row.function}" if row.package == "nn.functional" else row.function
        return (
            _aliased(row.aliases | {new: old for old, new in row.renames.items()}, taken)
            + _header("forward", taken, ast.unparse(self.model.node.returns))
            + _docstring(2, f"Call `{row.function}` with the layer's settings.", taken, entries)
            + _statement(f"return {function}", [p.name for p in self.inputs], options)
        )

    def _extra_repr(self) -> str:
        shown = self.row.shows.split() or [p.name for p in self.settings]
        names = [name.rstrip("?") for name in shown]
        optional = [name for name in names if name not in shown or name == "name"]
        defaults = {name: self.parameters[name].default for name in optional}
        call = _statement("return self._describe", [f'"{name}"' for name in names], defaults)
        return _header("extra_repr", [], "str") + call


def _methods(definition: Definition) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in definition.node.body if isinstance(node, ast.FunctionDef)}


def _parameters(arguments: ast.arguments, row: Row) -> Iterator[Parameter]:
    """The model's parameters, apart from `self`, with the row's names and defaults."""
    missing = [None] * (len(arguments.args) - len(arguments.defaults))
    defaults = [*missing, *arguments.defaults, *arguments.kw_defaults]
    for argument, default in zip([*arguments.args, *arguments.kwonlyargs], defaults):
        name = row.renames.get(argument.arg, argument.arg)
        if name in row.defaults:
            default = None if row.defaults[name] == "required" else ast.Constant(row.defaults[name])
        if name != "self":
            typed = _text(argument.annotation), _text(default)
            yield Parameter(name, argument.arg, *typed, argument in arguments.kwonlyargs)


def _text(node: ast.expr | None) -> str:
    return ast.unparse(node).replace("'", '"') if node else ""


def _aliased(aliases: Mapping[str, str], parameters: Sequence[Parameter]) -> str:
    own = [f'{p.name}="{aliases[p.name]}"' for p in parameters if p.name in aliases]
    return source.call("    ", "@aliased", own, "")


def _header(method: str, parameters: Sequence[Parameter], result: str) -> str:
    listed = ["self"]
    for p in parameters:
        if p.is_keyword_only and "*" not in listed:
            listed.append("*")
        listed.append(f"{p.name}: {p.annotation}" + (f" = {p.default}" if p.default else ""))
    return source.call("    ", f"def {method}", listed, f" -> {result}:")


def _statement(head: str, arguments: Sequence[str], keywords: Mapping[str, str]) -> str:
    return source.call(" " * 8, head, [*arguments, *map("=".join, keywords.items())], "")


def _docstring(
    depth: int, summary: str, parameters: Sequence[Parameter], entries: Mapping[str, str]
) -> str:
    explained = [f"{p.name}: {entries[p.name]}" for p in parameters if p.name in entries]
    return source.docstring(summary, {"Args": explained}, depth)
