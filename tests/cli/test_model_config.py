from pathlib import Path

import pytest

from pirjax.cli.model_config import find_config
from tests.compiler.formats.descs import linear_model

CONFIG = "# 注释\r\nPreprocess: []\r\n".encode()


@pytest.fixture(autouse=True)
def _models(command):
    for name, content in ("model", CONFIG), ("other", b"Preprocess: [Permute]"):
        linear_model().save(Path(name))
        Path(name, "inference.yml").write_bytes(content)


@pytest.mark.parametrize(
    "line", ["convert model new/", "convert model new/net.pir", "opt model -o new/"]
)
def test_it_is_copied_byte_for_byte(command, line):
    command(line)
    assert Path("new/inference.yml").read_bytes() == CONFIG
    assert "warning" not in command(line)
    assert len(list(Path("new").glob("*.yml"))) == 1


def test_a_different_one_is_kept(command):
    command("convert model new/")
    assert "new/inference.yml differs from other/inference.yml" in command("convert other new/")
    assert Path("new/inference.yml").read_bytes() == CONFIG


def test_models_that_share_a_folder_keep_their_own(command):
    command("convert model new/a.json")
    command("convert other new/b.json")
    assert find_config(Path("new/a.json")).read_bytes() == CONFIG
    assert find_config(Path("new/b.json")).read_bytes() == b"Preprocess: [Permute]"


def test_another_model_does_not_acquire_it(command):
    Path("other/inference.yml").unlink()
    command("convert model other/a.json")
    assert find_config(Path("other/a.json")) == Path("other/a.yml")
    assert find_config(Path("other/inference.pdmodel")) is None


def test_edits_that_outdate_it_are_pointed_out(command):
    assert "is not copied, since --cut" in command("convert model cut/ --cut product")
    assert not Path("cut/inference.yml").exists()
    assert "is for the old outputs" in command("convert model new/ --fetch product")
    assert "other sizes than --shape" in command("convert model new/ --shape 4,2")
    assert "may not fit inference.json" in command("convert model new/ --cut product")
