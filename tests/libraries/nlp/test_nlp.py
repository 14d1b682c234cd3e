import numpy as np
import pytest

from tests.libraries.environments import FRAMEWORKS, environments
from tests.libraries.nlp.jobs import run_script
from tests.libraries.nlp.prompts import FAMILIES, NEW_TOKENS

pytestmark = pytest.mark.library


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    return environments("nlp", tmp_path_factory.mktemp("nlp"))


@pytest.fixture(scope="module")
def trained(both):
    return [run_script(environment, "fine_tune", 2) for environment in both]


@pytest.fixture(scope="module")
def generated(both):
    return [run_script(environment, "generate") for environment in both]


def test_fine_tuning_gives_paddles_losses_and_metrics(trained):
    theirs, ours = trained
    assert len(ours["losses"]) == 8
    np.testing.assert_allclose(ours["losses"], theirs["losses"], atol=1e-4)
    np.testing.assert_allclose(ours["logits"], theirs["logits"], atol=1e-4)
    for name in "eval_loss", "eval_accuracy":
        assert ours["metrics"][name] == pytest.approx(theirs["metrics"][name], abs=1e-4)


def test_training_resumes_from_a_checkpoint(trained):
    theirs, ours = trained
    assert len(ours["resumed_losses"]) == 4
    np.testing.assert_allclose(ours["resumed_losses"], theirs["resumed_losses"], atol=1e-4)


def test_a_saved_model_loads_from_its_folder(trained):
    _, ours = trained
    np.testing.assert_allclose(ours["loaded_logits"], ours["logits"], atol=1e-4)


@pytest.mark.parametrize("strategy", ["greedy_search", "beam_search"])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_search_finds_paddles_tokens(generated, family, strategy):
    theirs, ours = (report[family][strategy] for report in generated)
    assert ours["tokens"] == theirs["tokens"]
    np.testing.assert_allclose(ours["scores"], theirs["scores"], atol=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_sampling_leaves_the_greedy_path(generated, family):
    ours = generated[1][family]
    assert np.shape(ours["sampling"]["tokens"]) == (2, NEW_TOKENS)
    assert ours["sampling"]["tokens"] != ours["greedy_search"]["tokens"]


@pytest.mark.parametrize("runner", range(2), ids=FRAMEWORKS)
def test_each_runs_the_exported_loops_of_both(both, generated, runner):
    folders = {f"../{maker}/{family}": family for maker in FRAMEWORKS for family in FAMILIES}
    want = {path: generated[0][x]["greedy_search"]["tokens"] for path, x in folders.items()}
    assert run_script(both[runner], "deploy", *folders) == want
