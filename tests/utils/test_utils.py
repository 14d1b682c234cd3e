import pytest

from pirjax import utils


def test_run_check(capsys):
    utils.run_check()
    assert "works on" in capsys.readouterr().out


def test_require_version():
    utils.require_version("2.5")
    utils.require_version("3.3.1", "3.3.1.0")
    for limits in ["3.10"], ["2", "3.3"]:
        with pytest.raises(RuntimeError, match="has the API of 3.3.1"):
            utils.require_version(*limits)
    with pytest.raises(ValueError, match="four numbers"):
        utils.require_version("3.0b")
    with pytest.raises(TypeError, match="str"):
        utils.require_version(3)


def test_deprecated():
    def marked(**options):
        @utils.deprecated("paddle.new", **options)
        def old():
            """Gives 1."""
            return 1

        return old

    assert marked()() == marked(since="4.0", level=1)() == 1
    assert "Use paddle.new instead" in marked().__doc__
    with pytest.warns(UserWarning, match="old is deprecated since 2.0.*Reason: slow"):
        assert marked(since="2.0", reason="slow", level=1)() == 1
    with pytest.raises(RuntimeError, match="deprecated"):
        marked(level=2)()
