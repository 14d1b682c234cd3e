"""Having the parent process compile a worker's kernels.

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

from pirjax.runtime import BoundedCache, Kernel, find_device, xla
from pirjax.runtime.kernel import Launcher

Types: TypeAlias = tuple[tuple[tuple[int, ...], Any], ...]


class KeptCode(NamedTuple):
    """A serialized executable, and the pickled structure of its output if that can be shared."""

    executable: Any
    output_tree: bytes


_KEPT: BoundedCache[list[KeptCode]] = BoundedCache(4096)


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
    output_tree: bytes = b""

    def answer(self) -> KeptCode | None:
        kept = _KEPT.get(self.key, list)
        if not kept and self.module is not None:
            kept.append(KeptCode(_compile(self.module, self.may_be_quick), self.output_tree))
        return kept[0] if kept else None


def _compile(module: Module, may_be_quick: bool) -> Any:
    def pirjax_worker_kernel(*arrays: Any) -> Any:
        return _CALL_MODULE.bind(*arrays, module=module)

    with jax.enable_x64(True), jax.default_device(find_device("cpu")):
        lowered = jax.jit(pirjax_worker_kernel).lower(*_specs(module.arguments))
        compiled = xla.compile_lowered(lowered, "cpu", may_be_quick, will_serialize=True)
        return serialize_executable.serialize(compiled)


def _specs(types: Types) -> list[Any]:
    return [jax.ShapeDtypeStruct(shape, dtype) for shape, dtype in types]


def load(kernel: Kernel, arguments: list[Any], ask: Callable[[CodeRequest], Any]) -> Launcher:
    """In a worker: the kernel's code for arguments like these. It takes them flattened."""
    cache_key = kernel.cache_key(arguments)
    key = cache_key and _digest(cache_key)
    if code := key and ask(CodeRequest(key)):
        output_tree = pickle.loads(code.output_tree)
    else:
        module, output_tree = _lower(kernel, arguments)
        shared = pickle.dumps(output_tree) if key else b""
        code = ask(CodeRequest(key or _digest(module), module, kernel.may_be_quick, shared))
    function = xla.deserialize(code.executable, find_device())
    return lambda *leaves: jax.tree.unflatten(output_tree, function(*leaves))


def types_of(arrays: list[Any]) -> Types:
    return tuple([(x.shape, x.dtype) for x in arrays])


def _digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()


def _lower(kernel: Kernel, arguments: list[Any]) -> tuple[Module, Any]:
    leaves, tree = jax.tree.flatten(arguments)

    def flat_kernel(*leaves: Any) -> Any:
        output = kernel.jit()(*jax.tree.unflatten(tree, leaves))
        return jax.tree.map(_WITHOUT_THREADS.bind, output)

    lowered = jax.jit(flat_kernel, keep_unused=True).lower(*_specs(types_of(leaves)))
    results, output_tree = jax.tree.flatten(lowered.out_info)
    return Module(lowered.as_text(), types_of(leaves), types_of(results)), output_tree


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
