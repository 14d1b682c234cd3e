from pirjax import display, jit
from pirjax.static import InputSpec
from tests.display.parsed import Parsed


def test_changes_show_only_what_a_pass_touched():
    program = jit.trace(lambda x: x.exp().T.T.sin().cos().tan(), InputSpec([2, 3]))
    before, page = str(program), Parsed(display.changes(program, ["dead_code", "chains"]))
    assert (page.count("removed"), page.count("added"), str(program)) == (2, 0, before)
    assert "dead_code: no change" in page.text
    assert "chains: 8 → 6 ops" in page.text
