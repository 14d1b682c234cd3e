"""A save changes the file that `open` would change, and a failed one changes nothing."""

import os
import signal
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from pirjax.compiler.formats.writing import write_together
from pirjax.errors import WriteError


def write(contents):
    write_together(
        {
            path: text and (lambda stream, text=text: stream.write(text.encode()))
            for path, text in contents.items()
        }
    )


def listing(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_links_are_followed_into_other_folders(tmp_path):
    (store := tmp_path / "store").mkdir()
    (store / "a").write_text("old")
    for name in "ab":  # The second leads to no file yet.
        (tmp_path / name).symlink_to(store / name)
    write({tmp_path / "a": "A", tmp_path / "b": "B"})
    assert listing(store) == {"a": "A", "b": "B"}
    assert all((tmp_path / name).is_symlink() for name in "ab")


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write({pipe: "through"})
    assert (os.read(reader, 99), pipe.is_fifo()) == (b"through", True)
    os.close(reader)


@contextmanager
def unprivileged_folder():
    """Permissions do not bind root."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        os.seteuid(user)


def test_permissions_are_kept_and_obeyed(tmp_path):
    write({tmp_path / "first": "imports what it needs"})
    with unprivileged_folder() as folder:
        a, b = folder / "a", folder / "b"
        write({a: "old", b: "old"})
        a.chmod(0o600)
        write({a: "private"})
        assert stat.S_IMODE(a.stat().st_mode) == 0o600
        b.chmod(0o444)
        for second in "new", None:
            with pytest.raises(WriteError, match="Permission denied"):
                write({a: "new", b: second})
        assert listing(folder) == {"a": "private", "b": "old"}


def refuse_to_replace(monkeypatch, is_busy):
    """Windows' rules: `rename` never overwrites, and an open file cannot be replaced."""
    replace = os.replace

    def guarded(is_refused):
        def move(source, target):
            if is_refused(Path(source), Path(target)):
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        return move

    monkeypatch.setattr(os, "rename", guarded(lambda _, target: target.exists()))
    monkeypatch.setattr(os, "replace", guarded(is_busy))


def test_a_failure_at_the_last_file_restores_the_others(tmp_path, monkeypatch):
    changed, removed, added, busy = (tmp_path / name for name in "abcd")
    write({changed: "a", removed: "b", busy: "d"})
    refuse_to_replace(monkeypatch, lambda _, target: target.name == "d")
    with pytest.raises(WriteError, match="Access is denied"):
        write({changed: "new", removed: None, added: "new", busy: "new"})
    assert listing(tmp_path) == {"a": "a", "b": "b", "d": "d"}


def test_what_cannot_be_restored_is_kept(tmp_path, monkeypatch):
    write({tmp_path / "a": "a", tmp_path / "b": "b"})
    refuse_to_replace(
        monkeypatch, lambda source, target: source.name == "old" or target.name == "b"
    )
    with pytest.raises(WriteError, match="its old content is in .*recovered-"):
        write({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert [path.read_text() for path in tmp_path.glob("recovered-*/a")] == ["a"]


STALLED = """
import pathlib, sys
from pirjax.compiler.formats.writing import write_together
write_together({pathlib.Path(sys.argv[1]): lambda stream: (print(flush=True), sys.stdin.read())})
"""


def test_the_next_save_removes_a_killed_draft_but_not_a_live_one(tmp_path, monkeypatch):
    write({tmp_path / "a": "old"})
    command = [sys.executable, "-c", STALLED, tmp_path / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as saver:
        saver.stdout.readline()
        write({tmp_path / "b": "b"})
        assert len(list(tmp_path.glob(".pirjax-*/new"))) == 1
        saver.send_signal(signal.SIGKILL)
        saver.wait()
    monkeypatch.setattr("pirjax.compiler.formats.writing._next_sweep", {})
    write({tmp_path / "b": "b"})
    assert listing(tmp_path) == {"a": "old", "b": "b"}
