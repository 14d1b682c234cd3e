"""Files that are not what they should be get our own errors, promptly."""

import gzip
import io
import json
import pickle
import random
import re
import struct
import tarfile
import tracemalloc
import warnings
import zipfile

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import FormatError, PirjaxError
from pirjax.formats import model as model_files
from tests.formats import legacy_programs, models
from tests.formats.descs import Desc, linear_model


def archive(make):
    buffer = io.BytesIO()
    make(buffer)
    return buffer.getvalue()


def tar(buffer):
    with tarfile.open(fileobj=buffer, mode="w") as file:
        file.addfile(tarfile.TarInfo("inference.pdmodel"))


def zip_(buffer):
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr("inference.pdmodel", "")


IMPOSTORS = {
    "is empty": b"",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
    "HTML or XML page": b"\n\n<!DOCTYPE html>\n<title>404</title>",
    "tar archive": archive(tar),
    "zip archive": archive(zip_),
    "compressed archive": gzip.compress(archive(tar)),
}


@pytest.mark.parametrize("cause", IMPOSTORS)
@pytest.mark.parametrize("name", ["inference.pdmodel", "inference.pdiparams"])
def test_impostors(tmp_path, name, cause):
    (linear_model().save(tmp_path) / name).write_bytes(IMPOSTORS[cause])
    with pytest.raises(FormatError, match=f"{name}: .*{cause}"):
        paddle.jit.load(tmp_path)


def test_a_program_that_is_cut_short_or_swapped_with_its_weights(tmp_path):
    graph = linear_model().save(tmp_path) / "inference.pdmodel"
    graph.write_bytes(graph.read_bytes()[:-5])
    with pytest.raises(
        FormatError, match="inference.pdmodel: this ProgramDesc is damaged or cut short"
    ):
        paddle.jit.load(tmp_path)
    graph.write_bytes(graph.with_suffix(".pdiparams").read_bytes())
    with pytest.raises(FormatError, match="holds weights, not a program"):
        paddle.jit.load(tmp_path)


def test_a_program_past_the_limit_is_not_read(tmp_path):
    with (linear_model().save(tmp_path) / "inference.pdmodel").open("ab") as graph:
        graph.truncate(model_files.MAX_GRAPH_BYTES + 1)
    with pytest.raises(FormatError, match="a program may have 268435456"):
        paddle.jit.load(tmp_path)


def test_a_stated_size_is_not_allocated(tmp_path):
    desc = linear_model()
    desc.save(tmp_path)
    desc.var("a", [2**33], persistable=True)
    (tmp_path / "inference.pdmodel").write_bytes(bytes(desc))
    description = bytes([8, 5, 16, 128, 128, 128, 128, 32])
    (tmp_path / "inference.pdiparams").write_bytes(struct.pack("<IQIi", 0, 0, 0, 8) + description)
    huge_pickles = [
        b"\x80\x04\x8e" + struct.pack("<Q", 2**33),
        b"\x80\x02cnumpy\nndarray\nJ" + struct.pack("<i", 2**30) + b"\x85R.",
        b"\x80\x02c__builtin__\nbytes\nJ" + struct.pack("<i", 2**30) + b"\x85R.",
    ]
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match="cut short: 34359738368 bytes are needed"):
            paddle.jit.load(tmp_path)
        for content in huge_pickles:
            with pytest.raises(FormatError):
                paddle.load(io.BytesIO(content))
        assert paddle.load(io.BytesIO(b"\x80\x04Nr" + struct.pack("<I", 2**30) + b".")) is None
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("type_", "shape", "attrs"), [("unbind", [2**40], {}), ("split", [-1], {"num": 2**31 - 1})]
)
def test_a_stated_count_does_not_become_a_list(type_, shape, attrs):
    desc = Desc()
    desc.apply(type_, "y", desc.feed("x", shape), **attrs)
    with pytest.raises(PirjaxError, match="the limit is 65536"):
        paddle.pir.translate_to_pir(bytes(desc))


# Seeded mutations

NUMBERS = [0, 1, -1, 2, 3, 7, 64, -2, 2**31 - 1, -(2**31)]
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
                messages += value if field.is_repeated else [value]
    names += [op.type for block in desc.message.blocks for op in block.ops]
    field, message = rng.choice([(field, m) for m in messages for field, _ in m.ListFields()])
    new = rng.choice(names) if field.type == field.TYPE_BYTES else rng.choice(NUMBERS)
    items = getattr(message, field.name)
    if field.is_repeated and (field.message_type or rng.random() < 0.3):
        del items[rng.randrange(len(items))]
    elif field.is_repeated:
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


def count_refusals(mutants, read):
    refused = 0
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "ignoring attribute")
        for mutant in mutants:
            try:
                read(mutant)
            except PirjaxError as error:
                refused += bool(str(error))
    return refused


@pytest.fixture
def read_graph(tmp_path):
    def read(content):
        (tmp_path / "graph").write_bytes(content)
        program, _ = model_files.read_graph(tmp_path / "graph")
        program.verify()
        program.text(symbolic_shapes=True)

    return read


@pytest.fixture(scope="module")
def translated():
    return [paddle.pir.translate_to_pir(bytes(make())) for make in PROGRAMS]


def test_mutated_program_descs(read_graph):
    rng = random.Random(0)
    by_field = (with_changed_field(rng, rng.choice(PROGRAMS)()) for _ in range(800))
    by_byte = (with_changed_bytes(rng, bytes(rng.choice(PROGRAMS)())) for _ in range(400))
    assert min(count_refusals(mutants, read_graph) for mutants in (by_field, by_byte)) > 200


def test_mutated_json(read_graph, translated):
    rng, texts = random.Random(0), [json.dumps(models.document())]
    texts += [model_files.write_program(model_files.for_paddle(p)) for p in translated[3:]]
    by_node = (with_changed_node(rng, json.loads(rng.choice(texts))) for _ in range(800))
    by_byte = (with_changed_bytes(rng, rng.choice(texts).encode()) for _ in range(400))
    assert min(count_refusals(mutants, read_graph) for mutants in (by_node, by_byte)) > 200


def test_mutated_text(read_graph, translated):
    rng, texts = random.Random(0), list(map(str, translated))
    by_token = (with_changed_token(rng, rng.choice(texts)) for _ in range(800))
    by_byte = (with_changed_bytes(rng, rng.choice(texts).encode()) for _ in range(400))
    assert min(count_refusals(mutants, read_graph) for mutants in (by_token, by_byte)) > 200


def test_mutated_weights(tmp_path, translated):
    rng, path = random.Random(0), linear_model().save(tmp_path) / "inference.pdiparams"
    records = path.read_bytes()

    def read(content):
        path.write_bytes(content)
        model_files.read_weights(path, translated[0])

    assert count_refusals((with_changed_bytes(rng, records) for _ in range(1000)), read) > 500


@pytest.mark.filterwarnings("ignore:invalid .*escape sequence")
def test_mutated_pickles():
    rng, state = (
        random.Random(0),
        {"w": np.ones((2, 1), np.float32), "more": [("b", np.int64(3)), {1.5}]},
    )
    originals = [pickle.dumps(state, protocol) for protocol in (2, 3, 4, 5)]
    mutants = (with_changed_bytes(rng, rng.choice(originals)) for _ in range(2000))
    assert count_refusals(mutants, lambda content: paddle.load(io.BytesIO(content))) > 1000
