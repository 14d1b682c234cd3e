import io
import json
import subprocess
import sys

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.cli import main
from pirjax.cli.common import Exit
from tests.compiler.formats import legacy_programs
from tests.compiler.formats.descs import Desc, linear_expected, linear_model
from tests.helpers import check, f32, i64, normal

X = normal(3, 2)


@pytest.fixture
def pirjax(tmp_path, monkeypatch, capsys):
    """Runs the command beside `model/` and `x.npy`. Gives what it printed, parsed if it is JSON."""
    monkeypatch.chdir(tmp_path)
    linear_model().save(tmp_path / "model")
    np.save("x.npy", X)

    def run(line, status=Exit.OK):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else out + err

    return run


def test_show(pirjax):
    assert "x  float32  [S0, 2]" in pirjax("show model")
    report = pirjax("show model --json --values --shape 2*n,2")
    assert report["outputs"] == [{"name": "y", "dtype": "float32", "shape": ["2*n", 2]}]
    assert (report["format"], report["parameters"], report["ops"]["pd_op.matmul"]) == (
        "legacy ProgramDesc",
        7,
        1,
    )
    assert "product" in [value["name"] for value in report["values"]]
    assert paddle.pir.parse(pirjax("show model --ir")).outputs[0].shape == [-1, 2]


def test_check_lists_every_unsupported_op(pirjax, tmp_path):
    assert pirjax("check model --json")["ok"]
    desc = Desc()
    desc.fetch(
        desc.apply(
            "odd", "c", desc.apply("\x1b[2Jodder", "b", desc.apply("odd", "a", desc.feed("x", [1])))
        )
    )
    desc.save(tmp_path / "odd")
    report = pirjax("check odd --json", Exit.UNSUPPORTED)
    assert report["unsupported"] == {"unmapped.odd": 2, "unmapped.\x1b[2Jodder": 1}
    for line, status in (
        ("check odd", 3),
        ("show odd", 0),
        ("show odd --ir", 0),
        ("run odd x.npy", 3),
    ):
        printed = pirjax(line, status)
        assert "odder" in printed
        assert "\x1b" not in printed


def test_run(pirjax):
    report = pirjax("run model -o y.npy x.npy --json")
    check(np.load("y.npy"), linear_expected(X))
    assert report["outputs"][0]["max"] == pytest.approx(linear_expected(X).max())
    pirjax("run model --cut product --fetch total --fetch y -i product=x.npy -o out.npz")
    check(np.load("out.npz")["total"], X + f32([10, -20]))


def test_run_with_several_inputs(pirjax, tmp_path):
    legacy_programs.loop()[0].save(tmp_path / "loop")
    np.savez("named.npz", n=i64([3]), x=f32([1, 2]))
    np.savez("positional.npz", f32([1, 2]), i64([3]))
    for name in ("named", "positional"):
        pirjax(f"run loop {name}.npz -o out.npz")
        check(np.load("out.npz")["total"], f32([4, 8]))
    assert "there are 3 outputs" in pirjax("run loop named.npz -o out.npy", Exit.FAILED)


@pytest.mark.parametrize(
    ("arguments", "graph"), [("new/", "new/inference.json"), ("-o new --to text", "new.pir")]
)
def test_convert(pirjax, arguments, graph):
    assert pirjax(f"convert model {arguments} --json")["files"][1] == graph
    check(paddle.jit.load(graph)(X), linear_expected(X))


def test_convert_to_stablehlo(pirjax, tmp_path):
    pirjax("convert model out.mlir --shape x=4,2")
    assert "tensor<4x2xf32>" in (tmp_path / "out.mlir").read_text()
    pirjax("convert model out.jaxexport")
    exported = jax.export.deserialize(bytearray((tmp_path / "out.jaxexport").read_bytes()))
    check(exported.call(X), linear_expected(X))
    pirjax("convert model named.jaxexport --by-name")
    named = jax.export.deserialize(bytearray((tmp_path / "named.jaxexport").read_bytes()))
    check(list(named.call(x=X).values()), [linear_expected(X)])


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("show nowhere", Exit.BAD_FILE, "nowhere: there is no such file"),
        ("check x.npy", Exit.BAD_FILE, "x.npy: this is not a Paddle model"),
        ("check model --params x.npy", Exit.BAD_FILE, "x.npy: weight 'b'"),
        ("run model", Exit.FAILED, "no value is given for x"),
        ("run model x.npy x.npy", Exit.FAILED, "too many inputs"),
        ("run model z=x.npy", Exit.FAILED, "no input named 'z'"),
        ("run model huge.npy", Exit.FAILED, "`x` must be float32, which cannot hold its 1e+300"),
        ("run model bytes.npy", Exit.FAILED, "`x` is uint8"),
        ("run model words.npy", Exit.FAILED, "`x` holds str"),
        ("run model objects.npy", Exit.BAD_FILE, "objects.npy: cannot read its arrays"),
        ("run model model/inference.pdmodel", Exit.BAD_FILE, "neither a .npy nor a .npz"),
        ("run model x.npy -o x.npy/y.npy", Exit.FAILED, "cannot write"),
        ("show model --shape x=1,+", Exit.FAILED, "'+'"),
        ("convert model out.onnx", Exit.FAILED, "cannot write a .onnx file"),
        (
            "convert model model/inference.json --fetch product",
            Exit.FAILED,
            "would overwrite the model",
        ),
    ],
)
def test_mistakes(pirjax, line, status, message):
    np.save("huge.npy", [[1, 1e300]])
    np.save("bytes.npy", np.ones((1, 2), np.uint8))
    np.save("words.npy", [["a", "b"]])
    np.save("objects.npy", np.array([None]))
    assert message in pirjax(line, status)
    assert message in pirjax(f"{line} --json", status)["error"]


def test_a_name_that_the_locale_lacks(tmp_path, monkeypatch):
    desc = Desc()
    desc.fetch(desc.feed("图像", [1]))
    monkeypatch.setattr("sys.stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["show", str(desc.save(tmp_path))]) == Exit.OK
    assert rb"\u56fe\u50cf" in out.buffer.getvalue()


def test_run_keeps_compiled_code_unless_told_not_to(pirjax, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PIRJAX_CACHE_DIR")
    pirjax("run model x.npy --no-cache")
    pirjax("run model x.npy --cache-dir kept --buckets 0=8 -o y.npy")
    check(np.load("y.npy"), linear_expected(X))
    assert (len(list((tmp_path / "kept").iterdir())), (tmp_path / "home").exists()) == (1, False)
    pirjax("run model x.npy")
    assert len(list((tmp_path / "home" / "pirjax").iterdir())) == 1
    assert "--buckets must be" in pirjax("run model x.npy --buckets big", Exit.FAILED)


def test_opt(pirjax):
    report = pirjax("opt model -p dead_code,common_subexpressions --steps --json")
    assert [each["name"] for each in report["passes"]] == ["dead_code", "common_subexpressions"]
    assert report["passes"][-1]["ir"] == report["ir"]
    assert "// after shapes" in pirjax("opt model --steps")
    assert "and better.json" in pirjax("opt model -o better")
    check(paddle.jit.load("better")(X), linear_expected(X))
    assert "did you mean shapes?" in pirjax("opt model -p shape", Exit.FAILED)
    assert "would overwrite the model itself" in pirjax("opt better -o better", Exit.FAILED)


def test_bench(pirjax):
    assert "pass --shape x=" in pirjax("bench model", Exit.FAILED)
    report = pirjax("bench model --shape 3,2 --rounds 1 --calls 2 --onnx none.onnx --json")
    ours, theirs = report["libraries"]
    assert (report["ok"], report["flops"], ours["difference"]) == (True, 24, 0)
    assert min(ours["first"], ours["first_cached"]) > ours["warm"] > 0
    assert theirs["warm"] is None
    assert theirs["error"]


def test_show_writes_a_page_that_stands_alone(pirjax, tmp_path):
    assert "wrote page.html" in pirjax("show model --html page.html")
    page = (tmp_path / "page.html").read_text()
    assert "7 parameters" in page
    assert "matmul" in page
    assert not any(link in page for link in (" src=", " href=", "@import", "url("))
    assert "must end in .html" in pirjax("show model --html x.npy", Exit.FAILED)


def test_show_runs_the_model_for_a_page(pirjax, tmp_path):
    np.save(tmp_path / "nan.npy", np.full_like(np.load(tmp_path / "x.npy"), np.nan))
    pirjax("show model nan.npy --html page.html")
    assert "already holds a NaN" in (tmp_path / "page.html").read_text()
    assert "add --html" in pirjax("show model x.npy", Exit.FAILED)


def test_the_command_starts_without_the_views():
    code = "import sys, pirjax.cli; sys.exit('pirjax.display' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
