"""Downloads into Paddle's cache folders. A file appears only once it is whole and checked."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from pirjax.compiler.formats import writing
from pirjax.errors import PirjaxError, UsageError
from pirjax.utils.archives import is_archive, unpack

__all__ = ["get_path_from_url", "get_weights_path_from_url", "is_url"]

WEIGHTS_HOME = os.path.expanduser("~/.cache/paddle/hapi/weights")
DOWNLOAD_RETRY_LIMIT = 3
TIMEOUT_SECONDS = 60.0
"""How long a server may stay silent."""
_PAUSE_SECONDS = 1.0
_CHUNK_BYTES = 2**16

_decompress = unpack


class DownloadError(PirjaxError, RuntimeError):
    """A file cannot be fetched, or is not the one that was expected."""


def is_url(path: str) -> bool:
    """Whether the path is an HTTP or HTTPS address."""
    return path.startswith(("http://", "https://"))


def get_weights_path_from_url(url: str, md5sum: str | None = None) -> str:
    """The path of a file in `~/.cache/paddle/hapi/weights`, which is downloaded if need be.

    Args:
        url: An HTTP or HTTPS address. Its last part names the file.
        md5sum: The file's MD5 in hexadecimal. With None, any content is accepted.
    """
    return get_path_from_url(url, WEIGHTS_HOME, md5sum)


def get_path_from_url(
    url: str,
    root_dir: str | os.PathLike[str],
    md5sum: str | None = None,
    check_exist: bool = True,
    decompress: bool = True,
    method: str = "get",
) -> str:
    """The path of a file in `root_dir`, which is downloaded if it is missing or fails its checksum.

    Args:
        url: An HTTP or HTTPS address. Its last part names the file.
        root_dir: The folder, which is made if need be.
        md5sum: The file's MD5 in hexadecimal. With None, any content is accepted.
        check_exist: Changes nothing: as in Paddle, a sound file that is there is always used.
        decompress: Unpack a tar or zip file beside itself, and return the path of its contents.
        method: Must be "get".
    """
    UsageError.unless(method == "get", f"the only method of download is 'get', not {method!r}")
    path = os.path.join(root_dir, file_name(url))
    fetch(url, path, md5sum)
    return unpack(path) if decompress and is_archive(path) else path


def file_name(url: str) -> str:
    UsageError.unless(is_url(url), f"{url!r} is not an HTTP or HTTPS address")
    name = url.rpartition("/")[2]
    UsageError.unless(name not in ("", ".", "..") and "\\" not in name, f"{url} names no file")
    return name


def fetch(url: str, path: str, md5sum: str | None) -> None:
    """See that `path` holds the file. Of several processes, one downloads and the others wait."""
    UsageError.unless(is_url(url), f"{url!r} is not an HTTP or HTTPS address")
    if _is_sound(path, md5sum):
        return
    with _locked(Path(path)):
        if not _is_sound(path, md5sum):
            _download(url, Path(path), md5sum)


def md5file(fname: str | os.PathLike[str]) -> str:
    """A file's MD5, in hexadecimal."""
    with open(fname, "rb") as stream:
        return hashlib.file_digest(stream, partial(hashlib.md5, usedforsecurity=False)).hexdigest()


def _md5check(fullname: str, md5sum: str | None = None) -> bool:
    return md5sum is None or md5file(fullname) == md5sum.lower()


def _get_unique_endpoints(trainer_endpoints: Iterable[str]) -> set[str]:
    """The first `host:port` of each host. Libraries let only those processes prepare files."""
    last_to_first = sorted(trainer_endpoints, reverse=True)
    return set({endpoint.partition(":")[0]: endpoint for endpoint in last_to_first}.values())


def _is_sound(path: str, md5sum: str | None) -> bool:
    return os.path.isfile(path) and _md5check(path, md5sum)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    import filelock  # It imports asyncio, which takes a while.

    path.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(path.with_name(f".{path.name}.lock")):
        yield


def _download(url: str, path: Path, md5sum: str | None) -> None:
    for attempts_left in reversed(range(max(DOWNLOAD_RETRY_LIMIT, 1))):
        try:
            writing.write_together({path: partial(_receive, url, md5sum)})
            return
        except DownloadError as error:
            status = getattr(error.__cause__, "code", None)
            if not attempts_left or status in (401, 403, 404, 410):
                hint = f"get the file in another way, and put it at {path}"
                raise DownloadError(f"cannot download {url}: {error}", hint=hint) from error
        time.sleep(_PAUSE_SECONDS)


def _receive(url: str, md5sum: str | None, stream: BinaryIO) -> None:
    digest = hashlib.md5(usedforsecurity=False)
    for chunk in _chunks(url):
        digest.update(chunk)
        stream.write(chunk)
    if md5sum is not None and digest.hexdigest() != md5sum.lower():
        raise DownloadError(f"its MD5 is {digest.hexdigest()}, not {md5sum}")


def _chunks(url: str) -> Iterator[bytes]:
    # These would slow down every script that imports `utils`.
    from http.client import HTTPException
    from urllib.parse import quote
    from urllib.request import Request, urlopen

    from tqdm.auto import tqdm

    request = Request(quote(url, safe="%/:?#[]@!$&'()*+,;="), headers={"User-Agent": "pirjax"})
    try:
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            size, received = getattr(response, "length", None), 0
            label = url.rpartition("/")[2]
            with tqdm(desc=label, total=size, unit="B", unit_scale=True, disable=None) as bar:
                while chunk := response.read(_CHUNK_BYTES):
                    received += len(chunk)
                    bar.update(len(chunk))
                    yield chunk
    except (OSError, HTTPException) as error:
        raise DownloadError(str(error)) from error
    if size is not None and received != size:
        raise DownloadError(f"the connection ended after {received} of {size} bytes")
