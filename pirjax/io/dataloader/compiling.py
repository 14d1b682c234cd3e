"""Compiling for workers.

XLA's compiler has threads that belong to the process and cannot be made again after a fork. So a
worker lowers each kernel, and its parent compiles it and keeps the code for later workers.
"""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import jax
from jax.experimental import serialize_executable
from jax.extend.core import Primitive
from jax.interpreters import mlir
from jax.interpreters.mlir import ir

from pirjax.runtime import BoundedCache, Kernel, compiler, find_device
from pirjax.runtime.compiler import Notes

Types: TypeAlias = tuple[tuple[tuple[int, ...], Any], ...]


class Code(NamedTuple):
    executable: Any
    """As `serialize_executable` gives it."""
    traced: bytes
    """The pickled notes and nesting of the results, for a worker that skips tracing."""


_KEPT: BoundedCache[list[Code]] = BoundedCache(4096)


class Module(NamedTuple):
    """StableHLO as text, and the shape and dtype of each of its arguments and results."""

    text: str
    arguments: Types
    results: Types


class CodeRequest(NamedTuple):
    """Without a module, it only asks whether the code has been kept."""

    key: bytes
    module: Module | None = None
    may_be_quick: bool = False
    traced: bytes = b""

    def answer(self) -> Code | None:
        kept = _KEPT.get(self.key, list)
        if not kept and self.module is not None:
            kept.append(Code(_compile(self.module, self.may_be_quick), self.traced))
        return kept[0] if kept else None


def _compile(module: Module, may_be_quick: bool) -> Any:
    def pirjax_worker_kernel(*arrays: Any) -> Any:
        return _CALL_MODULE.bind(*arrays, module=module)

    with jax.enable_x64(True), jax.default_device(find_device("cpu")):
        lowered = jax.jit(pirjax_worker_kernel).lower(*_specs(module.arguments))
        is_quick = may_be_quick and compiler._largest_array(lowered) <= compiler._SMALL
        flags = compiler._xla_flags("cpu", is_quick) | compiler._past_jaxs_cache("cpu")
        return serialize_executable.serialize(compiler._compile(lowered, flags))


def _specs(types: Types) -> list[Any]:
    return [jax.ShapeDtypeStruct(shape, dtype) for shape, dtype in types]


class Loaded(NamedTuple):
    """A kernel in a worker. `function` takes and gives flat arrays."""

    function: Any
    notes: Notes
    nesting: Any


def load(kernel: Kernel, nesting: Any, types: Types, ask: Callable[[CodeRequest], Any]) -> Loaded:
    """In a worker: the kernel's code for its key and arrays, given their shapes and dtypes."""
    traceable, key, code = kernel._traceable, None, None
    if source := kernel._source():
        settings = [getattr(jax.config, name) for name in compiler._JAX_SETTINGS]
        details = traceable.metas, traceable.options, nesting, types, settings
        key = _digest(source.detailed(*details))
        code = ask(CodeRequest(key))
    if code is not None:
        traced = pickle.loads(code.traced)
    else:
        module, traced = _lower(kernel, nesting, types)
        kept = pickle.dumps(traced) if key else b""
        code = ask(CodeRequest(key or _digest(module), module, kernel._may_be_quick, kept))
    (content, arguments, results), device = code.executable, find_device()
    function = serialize_executable.deserialize_and_load(
        content, arguments, results, device.client, [device]
    )
    return Loaded(function, *traced)


def _digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()


def _lower(kernel: Kernel, nesting: Any, types: Types) -> tuple[Module, tuple[Notes, Any]]:
    def flat_kernel(*leaves: Any) -> Any:
        results = kernel._traceable.jit(())(*jax.tree.unflatten(nesting, leaves))
        return jax.tree.map(_WITHOUT_THREADS.bind, results)

    lowered = jax.jit(flat_kernel, keep_unused=True).lower(*_specs(types))
    results, results_nesting = jax.tree.flatten(lowered.out_info)
    module = Module(lowered.as_text(), types, tuple([(x.shape, x.dtype) for x in results]))
    return module, (kernel._traceable.notes, results_nesting)


def _lower_without_threads(ctx: Any, x: Any) -> list[Any]:
    ctx.module_context.context.enable_multithreading(False)
    return [x]


_WITHOUT_THREADS = Primitive("without_threads")
"""The identity. Its lowering keeps MLIR from verifying the module on the parent's threads."""
_WITHOUT_THREADS.def_abstract_eval(lambda x: x)
mlir.register_lowering(_WITHOUT_THREADS, _lower_without_threads)


def _lower_call(ctx: Any, *operands: Any, module: Module) -> Any:
    outer, inner = ctx.module_context, ir.Module.parse(module.text)
    main: Any = ir.SymbolTable(inner.operation)["main"]
    types = main.type.results
    name = mlir.merge_mlir_modules(outer.module, "kernel", inner, dst_symtab=outer.symbol_table)
    callee: dict[str, Any] = {"callee": ir.FlatSymbolRefAttr.get(name)}
    return ir.Operation.create("func.call", types, list(operands), callee).results


_CALL_MODULE = Primitive("call_module")
"""`jax.export` would serve, but in the worker it parses the module again, with threads."""
_CALL_MODULE.multiple_results = True
_CALL_MODULE.def_abstract_eval(
    lambda *_, module: [jax.core.ShapedArray(*each) for each in module.results]
)
mlir.register_lowering(_CALL_MODULE, _lower_call)
