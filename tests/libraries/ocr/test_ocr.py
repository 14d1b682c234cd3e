import numpy as np
import pytest

from tests.libraries.environments import environments
from tests.libraries.ocr import jobs

pytestmark = [pytest.mark.library, pytest.mark.xdist_group("ocr")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ocr")


@pytest.fixture(scope="module")
def frameworks(folder):
    return environments("ocr", folder)


@pytest.fixture(scope="module")
def pages(folder):
    return jobs.render_pages(folder / "pages", [(480, 420), (400, 200)])


@pytest.fixture(scope="module")
def v4(folder, frameworks):
    return jobs.v4_models(folder / "v4", frameworks[0])


def check(page, theirs, ours):
    assert ours["rec_texts"] == theirs["rec_texts"]
    assert ours["dt_polys"] == theirs["dt_polys"]
    np.testing.assert_allclose(ours["rec_scores"], theirs["rec_scores"], atol=1e-4)
    # The models often drop the narrow spaces of Pillow's font.
    assert "".join(ours["rec_texts"]).replace(" ", "") == "".join(page.lines).replace(" ", "")


def check_class(frameworks, models, pages):
    read = [jobs.read_with_class(each, models, pages) for each in frameworks]
    for page, theirs, ours in zip(pages, *read, strict=True):
        check(page, theirs, ours)


def check_command(frameworks, models, page):
    check(page, *(jobs.read_with_command(each, models, page) for each in frameworks))


def test_the_class_on_the_static_engine(frameworks, v4, pages):
    check_class(frameworks, v4, pages)


def test_the_command_on_the_static_engine(frameworks, v4, pages):
    check_command(frameworks, v4, pages[0])


def test_pir_models_on_the_static_engine(corpus, folder, frameworks, v4, pages):
    check_class(frameworks, jobs.v5_models(folder / "v5", corpus, v4), pages[1:])


@pytest.fixture(scope="module")
def checkpoints(folder, frameworks, v4):
    return jobs.dynamic_models(folder / "checkpoints", v4, frameworks[0])


def test_the_class_on_the_dynamic_engine(frameworks, checkpoints, pages):
    check_class(frameworks, checkpoints, pages[1:])


def test_the_command_on_the_dynamic_engine(frameworks, checkpoints, pages):
    check_command(frameworks, checkpoints, pages[1])
