"""The folder of downloaded datasets, which Paddle shares."""

from __future__ import annotations

import os
import tempfile
from pathlib import PureWindowsPath

from pirjax.errors import ArgumentError
from pirjax.utils import download as _downloads

__all__ = ["DATA_HOME", "download", "md5file"]

HOME = os.path.expanduser("~")
if not os.access(HOME, os.W_OK):
    HOME = tempfile.gettempdir()
DATA_HOME = os.path.join(HOME, ".cache", "paddle", "dataset")

md5file = _downloads.md5file


def download(url: str, module_name: str, md5sum: str | None, save_name: str | None = None) -> str:
    """The path of a dataset's file, which is downloaded if it is missing or fails its checksum.

    Args:
        url: An HTTP or HTTPS address.
        module_name: The dataset's folder in `DATA_HOME`.
        md5sum: The file's MD5 in hexadecimal. With None, any content is accepted.
        save_name: The file's name. By default it is the last part of the address.
    """
    names = module_name, save_name or _downloads.file_name(url)
    for name in names:
        if (given := PureWindowsPath(name)).anchor or ".." in given.parts:
            raise ArgumentError(f"{name!r} leads out of {DATA_HOME}")
    path = os.path.join(DATA_HOME, *names)
    _downloads.fetch(url, path, md5sum)
    return path


def _check_exists_and_download(
    path: str | None, url: str, md5: str | None, module_name: str, download: bool = True
) -> str:
    """The user's own file if it is there, and otherwise the downloaded one."""
    if path and os.path.exists(path):
        return path
    if not download:
        raise ArgumentError(f"{path} does not exist, and downloading is switched off")
    return _download(url, module_name, md5)


_download = download
