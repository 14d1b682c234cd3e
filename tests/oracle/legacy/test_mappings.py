"""Each legacy op, translated and run, against Paddle's legacy executor."""

import re
from functools import cache

import numpy as np
import pytest

import pirjax
from pirjax.compiler.formats.expansions import EXPANSIONS
from pirjax.compiler.ops import OPS, compat
from pirjax.compiler.ops.program import lengths_name
from tests.oracle.legacy import paddle_side
from tests.oracle.legacy.table import CASES
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

ADVICE = re.compile(
    "op_.*|with_quant_attr|use_(mkldnn|onednn|cudnn|quantizer)|force_.*|.*_data_type|Scale_.*|in_dtype"
)
"""Hints to any op. Other hints need a case, lest a pattern hide an attribute that matters."""
STRUCTURAL = {"feed", "fetch", "fetch_v2", "while"}
"""The translator handles these itself."""
HALF_PRECISION = "MasterParam multi_precision"
UNVARIED = {
    # Paddle has no float16 optimisers on a CPU, and it ignores two attributes that we apply.
    "sgd": HALF_PRECISION,
    "adam": HALF_PRECISION,
    "adamw": f"{HALF_PRECISION} lr_ratio",
    "momentum": f"{HALF_PRECISION} rescale_grad",
    # For parameter servers and sparse gradients.
    "lookup_table": """table_class table_names trainer_id remote_prefetch is_distributed epmap slot
        height_sections entry entry_config is_test grad_inplace is_sparse""",
    "hierarchical_sigmoid": "epmap height_sections is_sparse table_names trainer_id",
    # For integer inputs, which raise an error.
    "fusion_gru": "Shift_data",
    "fusion_lstm": "Shift_data",
    # These inputs are not translated, and raise an error.
    "fused_bias_act": "dequant_scales shift smooth",
    "memory_efficient_attention": """cu_seqlens_q cu_seqlens_k causal_diagonal seqlen_k
        MaxSeqlenQTensor MaxSeqlenKTensor""",
    "im2sequence": "Y",
    "scale": "BiasTensor",
    "assign_value": "ValuesTensor",
}
"""The inputs and attributes that no case sets."""


@pytest.fixture(scope="module")
def paddle_results(request):
    """A function of Paddle's version. Each version runs once, for all the selected cases."""
    cases = {name: CASES[name].successor or CASES[name] for name in selected(request, "name")}

    @cache
    def run(version):
        wanted = {n: c for n, c in cases.items() if c.version == version and not c.expected}
        jobs = {name: _job(case) for name, case in wanted.items()}
        return in_paddle(paddle_side.run_all, jobs, legacy=True, version=version)

    return run


def _job(case):
    content, feeds, fetches = case.write()
    return content, {name: (paddle_side.pack(x), lod) for name, (x, lod) in feeds.items()}, fetches


def _ours(case):
    """The fetched arrays, each with its lengths if the program computes them."""
    content, feeds, fetches = case.write()
    program = pirjax.pir.translate_to_pir(content)
    inputs = {op.label for op in program.ops_with("input")}
    feed = {name: array for name, (array, _) in feeds.items()}
    feed |= {lengths_name(name): np.int32(lod) for name, (_, lod) in feeds.items() if lod}
    names = fetches + [name for name in map(lengths_name, fetches) if name in program.aliases]
    results = pirjax.static.Executor().run(
        program, {name: feed[name] for name in inputs}, [program.aliases[name] for name in names]
    )
    found = dict(zip(names, results))
    return [(found[name], found.get(lengths_name(name))) for name in fetches]


@pytest.mark.parametrize("name", CASES)
def test_results_are_paddles(name, paddle_results):
    case = CASES[name]
    if case.expected:
        expected = [(array, None) for array in case.expected]
    else:
        results = paddle_results((case.successor or case).version)[name]
        assert not isinstance(results, str), f"Paddle failed: {results}"
        expected = [(paddle_side.unpack(array), lengths) for array, lengths in results]
    fed_lengths = [lengths for _, lengths in case.write()[1].values()]
    for (got, got_lengths), (want, lengths) in zip(_ours(case), expected, strict=True):
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        if case.bounds:
            low, high = case.bounds
            assert all(((low <= x) & (x <= high)).all() for x in (got, want))
        elif got.dtype.kind in "fc":
            np.testing.assert_allclose(got, want, rtol=2e-5, atol=2e-6)
        else:
            np.testing.assert_array_equal(got, want)
        if lengths and (got_lengths is not None or lengths not in fed_lengths):
            np.testing.assert_array_equal(got_lengths, lengths, "the LoD differs")


@pytest.fixture(scope="module", params=[2, 3])
def survey(request):
    return in_paddle(paddle_side.survey, list(compat.entries()), legacy=True, version=request.param)


@pytest.fixture(scope="module")
def protos(survey):
    return survey[0]


def test_every_legacy_op_whose_pir_op_we_have_is_mapped(survey):
    paddles = (opdef for name, opdef in OPS.items() if name.startswith(("pd_op.", "legacy.")))
    ours = {*EXPANSIONS, *(opdef.short_name.removesuffix("_") for opdef in paddles)}
    wanted = {type_ for type_, kernel in survey[1].items() if ours & {type_, kernel}}
    assert wanted - compat.entries().keys() - STRUCTURAL == set()


def test_attributes_that_paddle_fills_in_are_understood(protos):
    """One that is not would give a warning, and warnings are errors."""
    for case in CASES.values():
        if case.type in protos:
            pirjax.pir.translate_to_pir(case.write(**protos[case.type][2])[0])


def test_every_input_and_attribute_is_in_some_case(protos):
    missing = {}
    for type_ in protos.keys() & {case.type for case in CASES.values()}:
        entry, (inputs, attrs, _) = compat.entries()[type_], protos[type_]
        names = {*inputs, *(name for name in attrs if not ADVICE.fullmatch(name))}
        names -= {*entry.ignores, *entry.requires, *UNVARIED.get(type_, "").split()}
        names.difference_update(*(c.inputs | c.attrs for c in CASES.values() if c.type == type_))
        missing |= {type_: names} if names else {}
    assert not missing
