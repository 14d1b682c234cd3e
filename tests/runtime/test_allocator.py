from types import SimpleNamespace

import pytest

from pirjax.runtime import allocator


@pytest.mark.parametrize(
    ("scratch", "variable", "calls"),
    [(2**25, "OTHER", 3), (2**10, "OTHER", 0), (2**25, "MALLOC_TOP_PAD_", 0)],
)
def test_only_large_scratch_tunes_malloc_and_never_against_the_user(
    monkeypatch, scratch, variable, calls
):
    made = []
    library = SimpleNamespace(mallopt=lambda *setting: made.append(setting))
    monkeypatch.setattr(allocator.ctypes, "CDLL", lambda _: library)
    monkeypatch.setattr(allocator.platform, "libc_ver", lambda: ("glibc", "2"))
    monkeypatch.setattr(allocator.os, "environ", {variable: "1"})
    monkeypatch.setattr(allocator, "_tune", allocator._tune.__wrapped__)
    usage = SimpleNamespace(temp_size_in_bytes=scratch)
    allocator.keep_scratch_of(SimpleNamespace(memory_analysis=lambda: usage))
    assert len(made) == calls
