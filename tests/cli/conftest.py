import pytest

from pirjax.cli import main
from pirjax.cli.common import Exit


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a line in an empty folder, and gives what it printed on standard error."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=Exit.OK):
        code, err = main(line.split()), capsys.readouterr().err
        assert code == status, err
        return err

    return run
