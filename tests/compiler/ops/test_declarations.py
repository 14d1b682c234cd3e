import pytest

from pirjax.compiler.ops import OPS, registry
from pirjax.compiler.ops.declarations import Declarations
from pirjax.compiler.ops.schema import opdefs_folder
from pirjax.errors import OpDefError

FILES = [path for path in sorted(opdefs_folder().glob("*.yaml")) if path.stem != "op_compat"]
TEXT = """\
# A comment.
- op: one
  summary: &words The same words
  infer: same_as_input

- op: two
  summary: *words
  infer: same_as_input

- op: three
  summary: Wrong
  summary: Twice
"""


def fields(opdef):
    names = [name for name in opdef.__dataclass_fields__ if name != "variant_of"]
    return [getattr(opdef, name) for name in names], opdef.origin.name


def test_sections_give_the_same_ops_as_whole_files():
    whole, by_section = Declarations([]), Declarations(FILES)
    for path in FILES:
        whole.add(path.read_text(encoding="utf-8"), f"opdefs/{path.name}")
    assert list(map(fields, by_section.values())) == list(map(fields, whole.values()))


def test_every_built_in_lowering_could_have_been_registered_by_a_user():
    for name in OPS.in_files.keys() & registry.LOWERINGS.keys():
        assert registry._with_own_lowering(name) == name


def test_only_the_section_that_is_asked_for_is_read(tmp_path):
    (path := tmp_path / "ops.yaml").write_text(TEXT)
    ops = Declarations([path])
    assert ops["pd_op.two"].summary == "The same words"
    assert "pd_op.two_" not in ops
    with pytest.raises(OpDefError, match="ops.yaml: .* line 10: summary is given twice"):
        ops["pd_op.three"]


def test_two_files_cannot_declare_one_op(tmp_path):
    (path := tmp_path / "ops.yaml").write_text(TEXT)
    with pytest.raises(OpDefError, match="op one: field op: already declared"):
        Declarations([path, path])
