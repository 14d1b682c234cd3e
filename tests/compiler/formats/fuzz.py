"""Feeds a reader seeded bad input: `python -m tests.compiler.formats.fuzz READER [COUNT] [SEED]`.

Each input must be read, or refused with one of pirjax's errors, within caps on time and memory.
The counts of both are printed as JSON.
"""

import contextlib
import io
import json
import pickle
import pickletools
import random
import re
import resource
import signal
import sys
import tempfile
import warnings
from collections import Counter, OrderedDict
from collections.abc import MutableSequence
from functools import cache
from pathlib import Path

import numpy as np

import pirjax as paddle
from pirjax.compiler.formats import model as model_files
from pirjax.compiler.formats.json_writer import write_program
from pirjax.compiler.formats.portable import for_paddle
from pirjax.errors import PirjaxError
from tests.compiler.formats import legacy_programs, models
from tests.compiler.formats.descs import linear_model

CPU_SECONDS, MEMORY_BYTES = 15, 2**31
NUMBERS = [0, 1, -1, 2, 3, 7, 64, -2, 2**31 - 1, -(2**31), 2**62]
PROGRAMS = [
    linear_model,
    legacy_programs.training,
    legacy_programs.sequence_model,
    *(lambda make=make: make()[0] for make in legacy_programs.CONTROL_FLOW),
]


def with_changed_bytes(rng, content):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(content))
        stop = start + rng.choice([0, 1, 1, 1, 1, 8])
        content[start:stop] = rng.randbytes(rng.choice([stop - start, stop - start, 1]))
    return bytes(content if rng.random() < 0.95 else content[: rng.randrange(len(content))])


def with_changed_field(rng, desc):
    """Most changed bytes only break the protobuf; this reaches the translator."""
    messages, names = (
        [desc.message],
        [var.name for block in desc.message.blocks for var in block.vars],
    )
    for message in messages:
        for field, value in message.ListFields():
            if field.message_type:
                messages += value if isinstance(value, MutableSequence) else [value]
    names += [op.type for block in desc.message.blocks for op in block.ops]
    field, message = rng.choice([(field, m) for m in messages for field, _ in m.ListFields()])
    new = rng.choice(names) if field.type == field.TYPE_BYTES else rng.choice(NUMBERS[:-1])
    items = getattr(message, field.name)
    if isinstance(items, MutableSequence) and (field.message_type or rng.random() < 0.3):
        del items[rng.randrange(len(items))]
    elif isinstance(items, MutableSequence):
        items.insert(rng.randrange(len(items)), new)
    elif not field.message_type:
        setattr(message, field.name, new)
    return bytes(desc)


def with_changed_node(rng, document):
    places = [(document, "program")]
    for parent, key in places:
        node = parent[key]
        if isinstance(node, (dict, list)):
            places += [(node, k) for k in (node if isinstance(node, dict) else range(len(node)))]
    (parent, key), (other, other_key) = rng.choice(places), rng.choice(places)
    copied = json.loads(json.dumps(other[other_key]))
    parent[key] = rng.choice(
        [*NUMBERS, None, 10**30, 1.5, "", "x", [], {}, [[]], True, copied, copied]
    )
    return json.dumps(document).encode()


def with_changed_token(rng, text):
    tokens = re.findall(r'"[^"]*"|[\w%.-]+|\s+|.', text)
    tokens[rng.randrange(len(tokens))] = rng.choice(
        [rng.choice(tokens), str(rng.choice(NUMBERS)), ""]
    )
    return "".join(tokens).encode()


def with_a_repeated_piece(rng, content):
    start = rng.randrange(len(content))
    piece = content[start : start + rng.choice([1, 1, 2, 3, 8])]
    return content[:start] + piece * rng.choice([40, 20_000]) + content[start:]


@cache
def translated():
    return [paddle.pir.translate_to_pir(bytes(make())) for make in PROGRAMS]


@cache
def texts():
    return list(map(str, translated()))


@cache
def documents():
    written = [write_program(for_paddle(p)) for p in translated()[3:]]
    return [json.dumps(models.document()), *written]


def mutant(rng, content, with_changed_structure):
    change = rng.choices([None, with_changed_bytes, with_a_repeated_piece], [6, 3, 1])[0]
    return change(rng, content) if change else with_changed_structure()


def program_desc(rng):
    desc = rng.choice(PROGRAMS)()
    return mutant(rng, bytes(desc), lambda: with_changed_field(rng, desc))


def pir_json(rng):
    text = rng.choice(documents())
    return mutant(rng, text.encode(), lambda: with_changed_node(rng, json.loads(text)))


def pir_text(rng):
    text = rng.choice(texts())
    return mutant(rng, text.encode(), lambda: with_changed_token(rng, text))


@cache
def records():
    return (linear_model().save(Path()) / "inference.pdiparams").read_bytes()


STATE = {
    "w": np.ones((2, 1), np.float32),
    "more": [("b", np.int64(3)), {1.5}, frozenset([(1, 2)]), 1j, np.str_("é")],
    "odd": OrderedDict(s=np.array(["a"]), o=np.array([None]), t=np.zeros(1, "M8[s]")),
    "record": np.zeros(1, [("a", "i2", 2)]),
}
OPCODES = [
    *(bytes([code]) for code in b"()}]N\x85\x86\x87\x88\x8f\x90\x91\x94abestuR"),
    *(b"K\x01", b"q\x00", b"h\x00", b"h\x01", b"h\x00h\x00\x86q\x00", b"\x8c\x02f4"),
    *(b"c%s\n" % name for name in (b"builtins\nset", b"builtins\ntuple", b"numpy\ndtype")),
]


def checkpoint(rng):
    content = pickle.dumps(dict(rng.sample(list(STATE.items()), 2)), rng.choice([2, 3, 4, 5]))

    def with_more_opcodes():
        start = rng.choice([position for _, _, position in pickletools.genops(content)][1:])
        added = b"".join(rng.choices(OPCODES, k=rng.randint(1, 3))) * rng.choice([1, 1, 1, 70])
        return content[:start] + added + content[start:]

    return mutant(rng, content, with_more_opcodes)


def size_expression(rng):
    """Grown to the longest that is taken, in the ways that make expressions explode."""

    def small():
        return rng.choice([*"abc279", "(a+b+c+1)", "(d-e)", "(a//3)", "min(b,c)", "9" * 12])

    text, forms = small(), ["{}*{}", "{}%{}", "{}//{}", "({}+{})", "({}-{})", "min({},{})"]
    forms = rng.sample([*forms, "max({},{})", "broadcast({},{})"], rng.randint(1, 4))
    while len(longer := rng.choice(forms).format(*rng.sample([text, small()], 2))) <= 120:
        text = longer if rng.random() < 0.97 else small()
    return text


GROWTH = [
    lambda x, y: paddle.concat([x, y]),
    lambda x, y: paddle.outer(x, y).flatten(),
    lambda x, y: x.tile([2**20]),
    lambda x, y: x[1:-1],
    lambda x, y: x[::3],
    lambda x, y: x + y,
    lambda x, y: x[: paddle.shape(y)[0]],
    lambda x, y: paddle.zeros([paddle.shape(x)[0] % paddle.shape(y)[0]]),
    lambda x, y: x.reshape([-1, 2])[:, 0],
]


def growing_program(rng):
    """A few dozen valid ops, each of which may double a size or its expression."""
    kinds = rng.sample(range(len(GROWTH)), rng.randint(1, 3))
    return [(rng.choice(kinds), rng.randint(1, 3)) for _ in range(40)]


def read_graph(content):
    Path("graph").write_bytes(content)
    program, _ = model_files.read_graph(Path("graph"))
    program.verify()
    program.text(symbolic_shapes=True)


def read_weights(content):
    Path("weights").write_bytes(content)
    model_files.read_weights(Path("weights"), translated()[0])


def read_size(text):
    program = paddle.jit.trace(lambda x: x[1:] + 1, paddle.static.InputSpec([text]))
    paddle.jit.compile(program).accepts([[1]])


def infer_sizes(steps):
    def function(*tensors):
        tensors = list(tensors)
        for kind, distance in steps:
            tensors.append(GROWTH[kind](tensors[-1], tensors[-distance]))
        return tensors[-1]

    specs = [paddle.static.InputSpec([size]) for size in (None, 6, None)]
    paddle.jit.compile(paddle.jit.trace(function, *specs)).accepts([[6]] * 3)


READERS = {
    "pickle": (checkpoint, lambda content: paddle.load(io.BytesIO(content))),
    "text": (pir_text, read_graph),
    "json": (pir_json, read_graph),
    "desc": (program_desc, read_graph),
    "weights": (lambda rng: with_changed_bytes(rng, records()), read_weights),
    "size": (size_expression, read_size),
    "inference": (growing_program, infer_sizes),
}


class OutOfTime(BaseException):
    pass


def _stop(*_):
    raise OutOfTime


def main(reader, count=1000, seed=0):
    (make, read), outcomes = READERS[reader], Counter()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGVTALRM, _stop)
    warnings.simplefilter("ignore")
    for number in range(int(seed), int(seed) + int(count)):
        given = make(random.Random(number))
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS, 1)
        try:
            read(given)
            outcomes["read"] += 1
        except PirjaxError:
            outcomes["refused"] += 1
        except BaseException as error:
            error.add_note(f"with the seed {number}, which gives {given!r:.500}")
            raise
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(json.dumps(outcomes))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main(*sys.argv[1:])
