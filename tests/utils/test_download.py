"""Downloads, from a server of the test's own on the loopback interface, and archives."""

import hashlib
import http.server
import io
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pirjax.dataset import common
from pirjax.errors import FormatError
from pirjax.utils import download

CONTENT = b"weights" * 100
MD5 = hashlib.md5(CONTENT).hexdigest()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        reply = self.server.replies.pop(0) if self.server.replies else CONTENT
        if reply == "silence":
            self.server.is_done.wait(5)
        elif isinstance(reply, int):
            self.send_response(reply)
            self.send_header("Location", "/moved")
            self.end_headers()
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT if reply == "half" else reply)))
            self.end_headers()
            self.wfile.write(CONTENT[:350] if reply == "half" else reply)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies, server.is_done = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server
        server.is_done.set()
        server.shutdown()


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return sorted(path.relative_to(folder).as_posix() for path in found)


def pack(path, names):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name in names:
                archive.writestr(name, CONTENT)
        return path
    with tarfile.open(path, "w:gz") as archive:
        for name in names:
            info = tarfile.TarInfo(name)
            info.size = len(CONTENT)
            archive.addfile(info, io.BytesIO(CONTENT))
    return path


def test_many_callers_download_once(server, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "WEIGHTS_HOME", str(tmp_path))
    with ThreadPoolExecutor(4) as pool:
        paths = pool.map(download.get_weights_path_from_url, [f"{server.url}/a b"] * 4, [MD5] * 4)
    assert set(paths) == {str(tmp_path / "a b")}
    assert (server.requests, (tmp_path / "a b").read_bytes()) == (["/a%20b"], CONTENT)


def test_a_file_that_is_there_is_used_unless_it_is_wrong(server, tmp_path):
    (tmp_path / "w").write_bytes(bytes(2000))
    assert download.get_path_from_url(f"{server.url}/w", tmp_path) == str(tmp_path / "w")
    assert server.requests == []
    download.get_path_from_url(f"{server.url}/w", tmp_path, MD5)
    assert common.md5file(tmp_path / "w") == MD5


@pytest.mark.parametrize("first", [503, 302, "half", b"other"])
def test_a_second_request_succeeds(server, tmp_path, first):
    server.replies = [first]
    path = download.get_path_from_url(f"{server.url}/w", tmp_path, MD5)
    assert (len(server.requests), Path(path).read_bytes()) == (2, CONTENT)


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [(404, 1, "404"), ("half", 3, "350 of 700"), (b"other", 3, "MD5"), ("silence", 3, "timed out")],
)
def test_a_failure_leaves_no_file(server, tmp_path, monkeypatch, reply, requests, cause):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1 if reply == "silence" else 60)
    server.replies = [reply] * 3
    with pytest.raises(RuntimeError, match=f"(?s){cause}.*put it at {tmp_path}"):
        download.get_path_from_url(f"{server.url}/w", tmp_path, MD5)
    assert files_in(tmp_path) == []
    assert reply == "silence" or len(server.requests) == requests


def test_an_address_must_name_a_file(server, tmp_path):
    for url in (tmp_path / "w").as_uri(), f"{server.url}/", f"{server.url}/..":
        with pytest.raises(ValueError, match="HTTP|names no file"):
            download.get_path_from_url(url, tmp_path)


def test_a_dataset_has_a_folder_of_its_own(server, tmp_path, monkeypatch):
    monkeypatch.setattr(common, "DATA_HOME", str(tmp_path / "home"))
    assert common.download(f"{server.url}/w", "digits", MD5, "x") == str(tmp_path / "home/digits/x")
    for folder, name in ("..", None), ("digits", str(tmp_path / "x")):
        with pytest.raises(ValueError, match="leads out"):
            common.download(f"{server.url}/w", folder, MD5, name)
    assert files_in(tmp_path) == ["home/digits/x"]


@pytest.mark.parametrize("suffix", ["zip", "tgz"])
@pytest.mark.parametrize(
    ("names", "result", "unpacked"),
    [(["a"], "a", "a"), (["v1.0/a", "v1.0/b/c"], "v1.0", "v1.0/b/c"), (["a", "b"], "x", "x/b")],
)
def test_an_archive_is_unpacked(server, tmp_path, suffix, names, result, unpacked):
    server.replies = [pack(tmp_path / f"x.{suffix}", names).read_bytes()]
    url, root = f"{server.url}/x.{suffix}", tmp_path / "root"
    assert download.get_path_from_url(url, root, decompress=False) == str(root / f"x.{suffix}")
    assert download.get_path_from_url(url, root) == str(root / result)
    assert (root / unpacked).read_bytes() == CONTENT


@pytest.mark.parametrize("suffix", ["zip", "tgz"])
@pytest.mark.parametrize("name", ["top/../../b", "{outside}/b", "top/link/b"])
def test_no_member_leaves_the_folder(tmp_path, suffix, name):
    (tmp_path / "root/top").mkdir(parents=True)
    (tmp_path / "root/top/link").symlink_to(tmp_path)
    archive = pack(tmp_path / f"root/x.{suffix}", ["top/a", name.format(outside=tmp_path)])
    with pytest.raises(FormatError, match="leads out"):
        download._decompress(archive)
    assert files_in(tmp_path) == [f"root/x.{suffix}"]


def test_links_are_left_out(tmp_path):
    with tarfile.open(tmp_path / "x.tar", "w") as archive:
        link = tarfile.TarInfo("top/link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("top/link/a"))
    download._decompress(tmp_path / "x.tar")
    assert files_in(tmp_path) == ["top/link/a", "x.tar"]


def test_each_host_has_one_endpoint():
    assert download._get_unique_endpoints(["b:2", "a:2", "a:1"]) == {"a:1", "b:2"}
    assert download._get_unique_endpoints([""]) == {""}
