"""Programs compiled for calls on tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any, Literal

import jax
import numpy as np

from pirjax.compiler.formats import PathLike
from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import OpDef, Program, opdef_of
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import ArgumentError, DTypeError, PirjaxError
from pirjax.frontend import (
    EAGER,
    STATE,
    Parameter,
    Tensor,
    TracedTensor,
    as_tensor,
    constant,
    current_mode,
    grad_mode,
    write,
)
from pirjax.frontend.calls.buckets import Buckets, by_symbol
from pirjax.frontend.calls.calling import Convention, Shapes, require_dtype, weights_of
from pirjax.frontend.calls.donation import DonatingStep, is_training_step
from pirjax.frontend.calls.recorded import call_function
from pirjax.frontend.convert import TENSORS
from pirjax.frontend.generator import GENERATOR
from pirjax.frontend.tensor import to_numpy
from pirjax.frontend.traced_tensor import leaked
from pirjax.frontend.tracing.recorder import Recorder
from pirjax.frontend.tracing.replay import replay
from pirjax.runtime import Compiler, DeviceLike, Executable, find_device, options_for
from pirjax.runtime.devices import has_choice, is_mesh
from pirjax.runtime.disk_cache import cache_in
from pirjax.runtime.meshes import location_named_by, location_of
from pirjax.runtime.placement import MeshPlacement, placement_on
from pirjax.runtime.progress import Compilation, ReportsCompilations


class CompiledProgram(ReportsCompilations):
    """Call it with the inputs, by position or by name. Its code serves ranges of sizes.

    It reads the weights at every call, takes part in the gradient tape, and can be called inside
    another trace. `jit.compile` makes one.

    Args:
        program: Gives the names and nesting of the inputs and outputs, and the weights.
        executable: The runtime's form of that program.
    """

    def __init__(self, program: Program, executable: Executable) -> None:
        self._executable = executable
        self.compile_log = []
        self.report_to(self.compile_log)
        self._convention = Convention(program)
        self._dtypes = [value.dtype for value in executable.inputs]
        self._weights = weights_of(program, executable.weights)
        self._targets = [
            self._convention.names.index(op.label or "")
            if op.op_name == "builtin.set_input"
            else _target(program, op)
            for op in executable.writes
        ]
        self._step = DonatingStep(executable) if is_training_step(executable) else None

    def report_to(self, log: list[Compilation]) -> None:
        """Add its later compilations to this list too."""
        self._executable.compiler.progress.logs.append(log)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._convention.result(self.run(self._convention.inputs(args, kwargs)))

    def run(self, inputs: Sequence[Any]) -> list[Tensor]:
        """From a flat list of the inputs to a flat list of the outputs."""
        tensors = list(map(self._as_input, self._convention.names, self._dtypes, inputs))
        results = current_mode().call(partial(self._call, tensors), partial(self._inline, tensors))
        count = len(results) - len(self._targets)
        for target, value in zip(self._targets, results[count:]):
            if value is not None:
                with grad_mode(STATE.records_gradients and not value.stop_gradient):
                    write(tensors[target] if isinstance(target, int) else target, value)
        return results[:count]

    def warm_up(self, *shapes: Shapes) -> None:
        """Compile ahead, for calls that need no gradient. No weight and no random state changes.

        Args:
            *shapes: One for each call to prepare: the only input's shape, a list with each
                input's shape, or a dict of shapes by input name.
        """
        key = np.zeros(2, np.uint32) if self._executable.draws else None
        for each in shapes:
            sizes = self._convention.shapes(each)
            with EAGER, grad_mode(False):
                inputs = [
                    self._constant(np.zeros(s, t.numpy), t) for s, t in zip(sizes, self._dtypes)
                ]
                self._executable.solve_symbols(given := tuple([x.meta.shape for x in inputs]))
                self._executable.optimized.expect(given)
                try:
                    self._execute(inputs + [x.snapshot() for x in self._weights], key, waits=True)
                except PirjaxError as error:  # Zeros need not be valid data.
                    if isinstance(error, MemoryError):
                        raise

    def accepts(self, shapes: Sequence[Sequence[Any]]) -> bool:
        """Whether inputs of these shapes meet the program's requirements."""
        return self._executable.accepts(tuple(map(tuple, shapes)))

    @property
    def _takes_numpy(self) -> bool:
        return not self._targets and self._executable.is_one_kernel

    def _as_input(self, name: str, dtype: Any, given: Any) -> Tensor:
        if type(given) is Tensor and given.meta.dtype is dtype:
            return given
        is_plain = type(given) is np.ndarray and given.dtype == dtype.numpy
        if is_plain and self._takes_numpy and current_mode().has_values:
            # XLA takes it ten times faster than `device_put` does.
            return Tensor.holding(given.copy(), TensorMeta(given.shape, dtype))
        if isinstance(given, (np.ndarray, np.generic)):
            tensor = self._constant(given, None)
        elif isinstance(given, TENSORS) or hasattr(given, "dtype"):
            tensor = as_tensor(given)
        else:
            plain = to_numpy(given)  # Python numbers have a kind, but no width.
            fits = not plain.size or Tensor.holding(plain).dtype.kind <= dtype.kind
            tensor = self._constant(given, dtype if fits else None)
        require_dtype(name, tensor.dtype, dtype)
        if isinstance(tensor, TracedTensor) and not current_mode().can_use(tensor):
            raise leaked(tensor)
        return tensor

    def _constant(self, data: Any, dtype: Any) -> Tensor:
        """Data from the host goes straight to the program's device, and to no other."""
        placement = self._executable.compiler.placement
        if placement and has_choice() and current_mode().has_values:
            return Tensor(data, dtype, placement.device)
        return constant(data, dtype)

    def _call(self, inputs: list[Tensor]) -> list[Any]:
        key = GENERATOR.next_key() if self._executable.draws else None
        return self._execute(inputs + self._weights, key)

    def _execute(self, tensors: list[Tensor], key: Any, waits: bool = False) -> list[Any]:
        if self._step is None or self._is_recorded(tensors) or not self._executable.is_one_kernel:
            return call_function(self._executable, tensors, [t.payload for t in tensors], key)
        with jax.enable_x64(True):
            return self._step(tensors, key, waits)

    def _is_recorded(self, tensors: list[Tensor]) -> bool:
        """Whether the tape needs this call, and so keeps its arguments."""
        sources = tuple([i for i, tensor in enumerate(tensors) if tensor.wants_gradient])
        return STATE.records_gradients and any(self._executable.differentiable_results(sources))

    def _inline(self, inputs: list[Tensor], trace: Recorder) -> list[Tensor]:
        executable = self._executable
        env = dict(zip([*executable.inputs, *executable.weights], inputs + self._weights))
        replay(trace, executable.program.global_block(), env)
        return [env[value] for value in executable.results]


def compile(
    program: Program,
    *,
    device: DeviceLike = None,
    optimize: bool = True,
    mesh: Any = None,
    precision: str = "float32",
    cache_size: int = 64,
    cache_dir: PathLike | Literal[False] | None = None,
    buckets: Buckets | None = None,
) -> CompiledProgram:
    """Make a program callable. Later edits of the program do not change the result.

    Args:
        program: A `Program`, as from `jit.trace`, `pir.parse` or a loaded model's `.program()`.
        device: Where it runs, such as "cpu" or "gpu:1". With None, the mesh of its sharded
            weights, the device of `set_device`, or else a GPU if there is one.
        optimize: With False, no pass runs.
        mesh: In place of `device`, a JAX mesh or a list of devices. Each has all the weights, and
            the rows of the inputs are split among them.
        precision: For float32 products and convolutions: "float32", "tf32", which lets a GPU round
            their operands, or "bfloat16".
        cache_size: How many compiled computations are kept in memory. One call's count as one.
        cache_dir: A folder that keeps them for later processes. With None, that of
            `set_cache_dir`, and with False none.
        buckets: The capacities to compile for, in place of those that it would choose. They do not
            change results. `{"h": 64}` takes multiples of 64 for the dimension `h`, and
            `{"x:3": [320, 640]}` one of two sizes for axis 3 of `x`.
    """
    require_program(program)
    if mesh is not None and device is not None:
        raise ArgumentError("give a device or a mesh, not both")
    if mesh is None:
        placement = placement_on(find_device(_mesh_of(program) if device is None else device))
    else:
        placement = MeshPlacement(mesh)
    options = options_for(placement.device.platform, precision)
    compiler = Compiler(options, placement, cache_size, partial(cache_in, cache_dir))
    rooms = None if buckets is None else by_symbol(program, buckets)
    return CompiledProgram(program, Executable(program, compiler, optimize=optimize, buckets=rooms))


def _mesh_of(program: Program) -> Any | None:
    """That of the first weight which is sharded, or else of the first op which reshards."""
    if not has_choice():
        return None
    shardings = (getattr(weight, "sharding", None) for weight in program.weights.values())
    ops = (op for op in program.walk() if isinstance(op.info, OpDef))
    named = (location_named_by(opdef_of(op), op.attributes) for op in ops)
    return next(filter(is_mesh, chain(map(location_of, filter(None, shardings)), named)), None)


def require_program(program: object) -> None:
    if not isinstance(program, Program):
        raise DTypeError(
            f"expected a Program, not {type(program).__name__}",
            hint="get one from jit.trace, pir.parse, or a loaded model's .program()",
        )


def _target(program: Program, write: Operation) -> Tensor:
    """The weight that an op writes to. A startup program's do not exist until then."""
    name, (value,) = write.label or "", write.reads()
    if not isinstance(program.weights.get(name), Tensor):
        empty = np.zeros([max(size, 0) for size in value.shape], value.dtype.numpy)
        program.weights[name] = Parameter(program.weights.get(name, empty))
    weight: Tensor = program.weights[name]
    return weight
