"""The data structures of the IR: values, operations, blocks, regions and the module around them.

Methods that Paddle's classes also have keep Paddle's names and signatures: `op.name()`,
`op.attrs()`, `op.result(0)`. The fields behind them (`op_name`, `attributes`, `inputs`, `outputs`)
are for reading. Edits go through methods, which keep the use lists up to date.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ir.attributes import Attribute
from pirjax.compiler.ir.location import Location
from pirjax.compiler.ir.op_info import OpInfo
from pirjax.compiler.ir.types import ArrayType, TensorType, Type, VectorType
from pirjax.compiler.symbolic import Constraints, Meta, TensorMeta, format_shape
from pirjax.errors import IRError


class OpOperand(NamedTuple):
    """One use of a value.

    Args:
        op: The operation that uses the value.
        position: The index of the value among that operation's operands.
    """

    op: Operation
    position: int

    def owner(self) -> Operation:
        return self.op

    def source(self) -> Value | None:
        return self.op.inputs[self.position]

    def set_source(self, value: Value | None) -> None:
        self.op.set_operand(self.position, value)


class Value:
    """A result of an operation or an argument of a block. It is assigned exactly once."""

    __slots__ = ("ir_type", "meta", "owner", "position", "uses")

    def __init__(self, owner: Operation | Block, position: int, ir_type: Type | None) -> None:
        self.owner = owner
        self.position = position
        self.ir_type = ir_type
        self.meta: Meta | None = None
        """As last inferred. `symbolic_shape` is the same, brought up to date."""
        self.uses: dict[OpOperand, None] = {}

    def type(self) -> Type | None:
        """None for an optional result that is absent."""
        return self.ir_type

    def initialized(self) -> bool:
        return self.ir_type is not None

    @property
    def shape(self) -> list[int]:
        if not isinstance(self.ir_type, TensorType):
            raise IRError(f"a value of type {self.ir_type} has no shape")
        return list(self.ir_type.shape)

    @property
    def dtype(self) -> DType:
        if not isinstance(self.ir_type, (TensorType, ArrayType)):
            raise IRError(f"a value of type {self.ir_type} has no element type")
        return self.ir_type.dtype

    @property
    def symbolic_shape(self) -> Meta:
        """The shape, and the elements of a small integer tensor, in the inputs' symbols."""
        constraints = self.block.program.constraints
        if self.meta is None:
            raise IRError("an absent optional result has no shape")
        return self.meta.map_dims(constraints.simplify)

    @property
    def block(self) -> Block:
        return self.owner if isinstance(self.owner, Block) else self.owner.get_parent_block()

    @property
    def has_name(self) -> bool:
        return self._label() is not None

    @property
    def name(self) -> str:
        """The name that it has as an input, a parameter or an output."""
        label = self._label()
        if label is None:
            raise IRError("only inputs, parameters and outputs have names")
        return label

    def _label(self) -> str | None:
        if (op := self.get_defining_op()) and (label := op.label) is not None:
            return label
        labels = (use.op.label for use in self.uses if use.op.has("output"))
        return next((label for label in labels if label is not None), None)

    @property
    def stop_gradient(self) -> bool:
        return self._flag("stop_gradient", default=True)

    @stop_gradient.setter
    def stop_gradient(self, stop: bool) -> None:
        """The op's other results go on passing gradients. No shape depends on it: it is no edit."""
        if isinstance(op := self.owner, Operation):
            flags = [y._flag("stop_gradient", not y.can_carry_gradient) for y in op.outputs]
            flags[self.position] = bool(stop)
            op.attributes["stop_gradient"] = tuple(flags)

    @property
    def can_carry_gradient(self) -> bool:
        return self.ir_type is not None and (self.is_combine() or self.dtype.is_inexact)

    @property
    def persistable(self) -> bool:
        return self._flag("persistable", default=False)

    def _flag(self, name: str, default: bool) -> bool:
        """Paddle keeps a value's flags in its op, as lists with one entry per result."""
        flags = self.owner.attributes.get(name) if isinstance(self.owner, Operation) else None
        is_set = isinstance(flags, tuple) and self.position < len(flags)
        return bool(flags[self.position]) if is_set and flags else default

    def get_defining_op(self) -> Operation | None:
        """None for a block argument."""
        return self.owner if isinstance(self.owner, Operation) else None

    def defined_by(self, op_name: str) -> Operation | None:
        op = self.get_defining_op()
        return op if op and op.op_name == op_name else None

    def all_used_ops(self) -> list[Operation]:
        """The ops that use this value, once for each use."""
        return [use.op for use in self.uses]

    def first_use(self) -> OpOperand | None:
        return next(iter(self.uses), None)

    def use_empty(self) -> bool:
        return not self.uses

    def has_one_use(self) -> bool:
        return len(self.uses) == 1

    def is_combine(self) -> bool:
        return isinstance(self.ir_type, VectorType)

    def as_value(self) -> Value:
        """Wrappers of a value have this method too, so either can be passed."""
        return self

    def is_same(self, other: Value) -> bool:
        return self is other.as_value()

    def replace_all_uses_with(self, other: Value) -> None:
        for use in list(self.uses):
            use.set_source(other.as_value())

    def __repr__(self) -> str:
        op = self.get_defining_op()
        meta = self.meta if isinstance(self.meta, TensorMeta) else None
        type_ = f"{meta.dtype.label}{format_shape(meta.shape)}" if meta else self.ir_type
        return f"Value({op.op_name if op else 'argument'}#{self.position}: {type_})"


class Operation:
    """One op: its operands, attributes, results and regions.

    The constructor checks nothing and puts the op in no block. Use a `Builder` to add an op to a
    program.

    Args:
        name: The op's name with its dialect, such as "pd_op.add".
        operands: The values that it uses, with None for an optional operand that is absent.
        attributes: Its constants by name. A list must be given as a tuple.
        result_types: A type for each result, with None for an optional result that is absent.
        regions: The regions that it owns, such as the two branches of a `pd_op.if`.
        info: Its declaration, or None for an op that no dialect declares.
        location: The source line or the file that error messages name for it.
    """

    __slots__ = (
        "_next",
        "_previous",
        "attributes",
        "info",
        "inputs",
        "location",
        "op_name",
        "outputs",
        "parent",
        "regions",
    )

    def __init__(
        self,
        name: str,
        operands: Iterable[Value | None] = (),
        attributes: Mapping[str, Attribute] | None = None,
        result_types: Iterable[Type | None] = (),
        *,
        regions: Sequence[Region] = (),
        info: OpInfo | None = None,
        location: Location | None = None,
    ) -> None:
        self.op_name = name
        self.inputs = list(operands)
        """None stands for an optional operand that is absent."""
        self.attributes: dict[str, Any] = dict(attributes or {})
        self.outputs = tuple([Value(self, i, type_) for i, type_ in enumerate(result_types)])
        self.regions = tuple(regions)
        self.info = info
        """None for an op that no dialect declares."""
        self.location = location
        self.parent: Block | None = None
        self._previous: Operation | None = None
        self._next: Operation | None = None
        for position, operand in enumerate(self.inputs):
            if operand is not None:
                operand.uses[OpOperand(self, position)] = None
        for region in self.regions:
            region.parent = self

    def has(self, trait: str) -> bool:
        return self.info is not None and trait in self.info.traits

    @property
    def label(self) -> str | None:
        """The name by which an input, an output or a parameter is known outside the program."""
        if self.has("structural"):
            for key in "name", "output_name", "parameter_name":
                if key in self.attributes:
                    return self.attributes[key]  # type: ignore[no-any-return]
        return None

    @property
    def result_types(self) -> list[Type | None]:
        return [result.ir_type for result in self.outputs]

    def name(self) -> str:
        return self.op_name

    def attrs(self) -> dict[str, Any]:
        return {name: _as_lists(value) for name, value in self.attributes.items()}

    def has_attr(self, name: str) -> bool:
        return name in self.attributes

    def get_attr_names(self) -> list[str]:
        return list(self.info.attribute_kinds if self.info else self.attributes)

    def get_input_names(self) -> list[str]:
        return list(self.info.operand_names) if self.info else []

    def get_output_names(self) -> list[str]:
        return list(self.info.result_names) if self.info else []

    def num_operands(self) -> int:
        return len(self.inputs)

    def operand(self, position: int) -> OpOperand:
        return self.operands()[position]

    def operands(self) -> list[OpOperand]:
        return [OpOperand(self, position) for position in range(len(self.inputs))]

    def operand_source(self, position: int) -> Value | None:
        return self.inputs[position]

    def operands_source(self) -> list[Value | None]:
        return list(self.inputs)

    def num_results(self) -> int:
        return len(self.outputs)

    def result(self, position: int) -> Value:
        return self.outputs[position]

    def results(self) -> list[Value]:
        return list(self.outputs)

    def num_regions(self) -> int:
        return len(self.regions)

    def blocks(self) -> list[Block]:
        return [block for region in self.regions for block in region.blocks]

    def get_parent_block(self) -> Block:
        if self.parent is None:
            raise IRError(f"this {self.op_name} is not in a program")
        return self.parent

    def walk(self) -> Iterator[Operation]:
        """This op, then everything nested in it."""
        yield self
        for block in self.blocks():
            yield from block.walk()

    def reads(self) -> list[Value]:
        """The operands, then the outer values that its regions use; each value once."""
        if not self.regions:
            return list({value: None for value in self.inputs if value is not None})
        used = dict.fromkeys(v for op in self.walk() for v in op.inputs if v is not None)
        inner = {block for op in self.walk() for block in op.blocks()}
        return [value for value in used if value.block not in inner]

    def set_operand(self, position: int, value: Value | None) -> None:
        use = OpOperand(self, position)
        if (previous := self.inputs[position]) is not None:
            del previous.uses[use]
        self.inputs[position] = value = value if value is None else value.as_value()
        if value is not None:
            value.uses[use] = None
        self._note_edit()

    def add_operand(self, value: Value) -> None:
        self.inputs.append(None)
        self.set_operand(len(self.inputs) - 1, value)

    def add_result(self, ir_type: Type | None) -> Value:
        self.outputs += (Value(self, len(self.outputs), ir_type),)
        self._note_edit()
        return self.outputs[-1]

    def set_attr(self, name: str, value: Any) -> None:
        kind = self.info.attribute_kinds.get(name) if self.info else None
        self.attributes[name] = kind.convert(value) if kind else _as_tuples(value)
        self._note_edit()

    def erase_attr(self, name: str) -> None:
        del self.attributes[name]
        self._note_edit()

    def replace_all_uses_with(self, values: Sequence[Value]) -> None:
        if len(values) != len(self.outputs):
            raise IRError(f"{self.op_name} has {len(self.outputs)} results, not {len(values)}")
        for result, value in zip(self.outputs, values):
            result.replace_all_uses_with(value)

    def move_before(self, other: Operation) -> None:
        if other is not self:
            self.get_parent_block().detach(self)
            other.get_parent_block().insert(self, before=other)

    def erase(self) -> None:
        """Remove this op for good. Nothing may still use its results."""
        users = [use.op.op_name for result in self.outputs for use in result.uses]
        if users:
            raise IRError(
                f"cannot erase {self.op_name}: it is still used by {', '.join(users)}",
                hint="call replace_all_uses_with first",
            )
        for op in self.walk():
            for use in op.operands():
                use.set_source(None)
        if self.parent is not None:
            self.parent.detach(self)

    def _note_edit(self) -> None:
        if self.parent is not None:
            self.parent.program.note_edit()

    def __repr__(self) -> str:
        return f"Operation({self.op_name})"

    def __str__(self) -> str:
        return self.parent.program.op_text(self) if self.parent else repr(self)


class Block:
    """A sequence of operations, kept as a linked list so that an edit takes constant time.

    Args:
        program: The program that the block is part of. Edits to the block count as edits to it.
        arg_types: The type of each block argument, such as a loop's variables.
    """

    def __init__(self, program: Module, arg_types: Iterable[Type | None] = ()) -> None:
        self.program = program
        self.arguments = [Value(self, i, type_) for i, type_ in enumerate(arg_types)]
        self.parent: Region | None = None
        self._first: Operation | None = None
        self._last: Operation | None = None

    @property
    def ops(self) -> list[Operation]:
        """A snapshot, so the block may be edited while it is iterated."""
        ops, op = [], self._first
        while op is not None:
            ops.append(op)
            op = op._next
        return ops

    @property
    def parent_op(self) -> Operation | None:
        return self.parent.parent if self.parent else None

    @property
    def parent_block(self) -> Block | None:
        return self.parent_op.parent if self.parent_op else None

    def args(self) -> list[Value]:
        return list(self.arguments)

    def add_arg(self, ir_type: Type | None) -> Value:
        self.arguments.append(Value(self, len(self.arguments), ir_type))
        self.program.note_edit()
        return self.arguments[-1]

    def num_ops(self) -> int:
        return len(self.ops)

    def front(self) -> Operation | None:
        return self._first

    def back(self) -> Operation | None:
        return self._last

    def walk(self) -> Iterator[Operation]:
        """Every op in the block and in its regions, in program order."""
        for op in self.ops:
            if op.regions:
                yield from op.walk()
            else:
                yield op

    def all_parameters(self) -> list[Value]:
        return [op.outputs[0] for op in self.ops if op.has("parameter")]

    def insert(self, op: Operation, before: Operation | None = None) -> None:
        """Put `op` at the end, or in front of `before`."""
        if op.parent is not None:
            raise IRError(f"this {op.op_name} is already in a block")
        if before is not None and before.parent is not self:
            raise IRError(f"cannot insert before {before.op_name}: it is in another block")
        op.parent = self
        self._link(before._previous if before else self._last, op)
        self._link(op, before)
        self.program.note_edit()

    def detach(self, op: Operation) -> None:
        """Take `op` out, to be inserted elsewhere."""
        self._link(op._previous, op._next)
        op.parent = op._previous = op._next = None
        self.program.note_edit()

    def remove_op(self, op: Operation) -> None:
        op.erase()

    def _link(self, left: Operation | None, right: Operation | None) -> None:
        if left is None:
            self._first = right
        else:
            left._next = right
        if right is None:
            self._last = left
        else:
            right._previous = left

    def __iter__(self) -> Iterator[Operation]:
        return iter(self.ops)


class Region:
    """The blocks that an operation owns, such as one branch of a condition."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks
        self.parent: Operation | None = None
        for block in blocks:
            block.parent = self


class Dialects(Protocol):
    """A set of declared ops. Other ops can still be held, printed and parsed."""

    def lookup(self, name: str) -> OpInfo | None: ...

    def verify(self, op: Operation) -> None:
        """Raise if `op` breaks its declaration."""

    def infer_shapes(self, program: Module) -> None:
        """Give every value its meta, recording facts in `program.constraints`."""


class Module:
    """The root of the IR: the top-level block, and the state that all nested ops share.

    That state is the dialects, the weights, a count of edits, and the shape constraints, which are
    inferred again after an edit. `Program` adds what needs the builder, the printer or the
    verifier.
    """

    def __init__(self, dialects: Dialects) -> None:
        self.dialects = dialects
        self.weights: dict[str, Any] = {}
        """The value of each parameter, by its name. The IR never looks at these values."""
        self.aliases: dict[str, Value] = {}
        """Further names for top-level values, such as those of a legacy model's variables."""
        self.revision = 0
        """Grows with every edit, so that a cache can tell that it is out of date."""
        self._block = Block(self)
        self._constraints = Constraints()
        self._inferred_revision = 0

    def global_block(self) -> Block:
        return self._block

    def walk(self) -> Iterator[Operation]:
        return self._block.walk()

    def ops_with(self, trait: str) -> list[Operation]:
        """The top-level ops with this trait, ordered by their `col` if they have one."""
        found = [op for op in self._block.ops if op.has(trait)]
        return sorted(found, key=lambda op: op.attributes.get("col", 0))

    @property
    def constraints(self) -> Constraints:
        """The facts about the program's symbols."""
        self.infer_shapes()
        return self._constraints

    def infer_shapes(self) -> None:
        """Infer every value's symbolic shape again, if the IR has been edited since."""
        if self._inferred_revision != self.revision:
            self._constraints = Constraints()
            self._inferred_revision = self.revision
            try:
                self.dialects.infer_shapes(self)
            except BaseException:
                self.note_edit()
                raise

    def note_edit(self) -> None:
        self.revision += 1

    @property
    def is_inferred(self) -> bool:
        """Whether the values' metas and the constraints are up to date."""
        return self._inferred_revision == self.revision

    def note_inferred(self, constraints: Constraints | None = None) -> None:
        """Declare that the metas are right after the latest edits, under these constraints."""
        self._inferred_revision = self.revision
        self._constraints = constraints or self._constraints

    def op_text(self, op: Operation) -> str:
        """The text of one op, whose values are numbered as in the text of the whole."""
        raise NotImplementedError


def _as_lists(value: Attribute) -> Any:
    return [_as_lists(item) for item in value] if isinstance(value, tuple) else value


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, (list, tuple)) else value
