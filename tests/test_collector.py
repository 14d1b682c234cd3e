import gc

import pytest

from pirjax._collector import making_lasting_objects


def test_the_collector_runs_again_after_an_error_and_nothing_stays_frozen():
    frozen = gc.get_freeze_count()
    with pytest.raises(ImportError), making_lasting_objects():
        raise ImportError
    assert (gc.isenabled(), gc.get_freeze_count()) == (True, frozen)


def test_a_collector_that_is_off_stays_off():
    gc.disable()
    try:
        with making_lasting_objects():
            pass
        assert not gc.isenabled()
    finally:
        gc.enable()
