"""Downloads, from a loopback server and from local git repositories, and the archives that they bring."""

import hashlib
import io
import os
import subprocess
import tarfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import srlfw
from format_examples import Notes
from srlfw import Reporter
from srlfw.reading import GitDownload, Repository, WebDownload, archives, downloads

FILES = {"c/train.txt": b"a X O\n"}


@pytest.fixture(autouse=True)
def _nothing_from_outside(monkeypatch):
    monkeypatch.delenv("SRLFW_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def cached():
    return [path.name for path in Path("cache").glob("*")]


@pytest.fixture
def web(tmp_path):
    (tmp_path / "site").mkdir()
    with zipfile.ZipFile("site/c.zip", "w") as archive:
        archive.writestr("c/train.txt", FILES["c/train.txt"])
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        checksum = hashlib.sha256(Path("site/c.zip").read_bytes()).hexdigest()
        yield WebDownload("c.zip", checksum, f"http://127.0.0.1:{server.server_port}/c.zip")
        server.shutdown()


def test_download_is_fetched_once_and_its_license_said(web):
    class Mine(srlfw.CorpusReader):
        name = "mine"
        license = "non-commercial"
        download = web

    notes = Notes()
    assert Mine().files(notes) == FILES
    Path("site/c.zip").unlink()
    assert Mine().files(notes) == FILES
    assert notes.heard == ["Getting mine. Its license: non-commercial"]


def test_data_folder_is_used_as_it_lies(web, monkeypatch):
    monkeypatch.setenv("SRLFW_DATA", "site")
    assert web.get(Reporter()) == FILES
    assert cached() == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b"<html>"), "the download is not the expected c.zip"),
        (Path.unlink, "could not download .*404.*--from FILE"),
    ],
)
def test_failed_download_leaves_nothing(web, spoil, message):
    spoil(Path("site/c.zip"))
    with pytest.raises(srlfw.SrlfwError, match=message):
        web.get(Reporter())
    assert cached() == []


@pytest.mark.parametrize("says_size", [True, False])
@pytest.mark.parametrize("cuts", [2, 3])
def test_a_cut_download_is_tried_again_and_called_cut(web, monkeypatch, says_size, cuts):
    monkeypatch.setattr(downloads, "RETRY_SECONDS", 0)
    whole = Path("site/c.zip").read_bytes()
    bodies = iter([whole[:20]] * cuts + [whole])

    class Cutting(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            if says_size:
                self.send_header("Content-Length", str(len(whole)))
            self.end_headers()
            self.wfile.write(next(bodies))

    with HTTPServer(("127.0.0.1", 0), Cutting) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        download = replace(web, url=f"http://127.0.0.1:{server.server_port}/c.zip")
        try:
            if cuts < downloads.TRIES:
                assert download.get(Reporter()) == FILES
            else:
                with pytest.raises(srlfw.SrlfwError, match="cut off after 20"):
                    download.get(Reporter())
        finally:
            server.shutdown()


def test_download_limit(web, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_ARCHIVE_BYTES", 10)
    with pytest.raises(srlfw.SrlfwError, match="past the limit of 10 bytes"):
        web.get(Reporter())


def test_spoiled_cache_is_refused_and_a_copy_mends_it(web):
    web.get(Reporter())
    Path("cache/c.zip").write_bytes(b"spoiled")
    with pytest.raises(srlfw.SrlfwError, match="replace or delete it"):
        web.get(Reporter())
    assert web.get(Reporter(), Path("site/c.zip")) == web.get(Reporter()) == FILES


def test_wrong_copy_does_not_replace_a_good_one(web):
    web.get(Reporter())
    Path("other.zip").write_bytes(b"other")
    with pytest.raises(srlfw.SrlfwError, match=r"other\.zip is not the expected"):
        web.get(Reporter(), Path("other.zip"))
    assert web.get(Reporter()) == FILES


def commit(folder, files):
    def git(*words):
        identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]
        clean = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True, env=clean).strip()

    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Change")
    return git("rev-parse", "HEAD")


WANTED = {"c/one/data/a.txt": b"pinned\n", "c/two/LICENSE": b"free\n"}


@pytest.fixture
def git(tmp_path):
    pinned = commit("one", {"data/a.txt": b"pinned\n", "data/a.bin": b"", "other/data/b.txt": b""})
    commit("one", {"data/a.txt": b"later\n"})
    listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in WANTED.items())
    repositories = (
        Repository((tmp_path / "one").as_uri(), pinned, "c/one", ("data/*.txt",)),
        Repository((tmp_path / "two").as_uri(), commit("two", {"LICENSE": b"free\n"}), "c/two", ("LICENSE",)),
    )
    return GitDownload("c.tar.xz", hashlib.sha256(listing.encode()).hexdigest(), repositories)


def test_repositories_give_their_pinned_files_whatever_the_users_settings(git, tmp_path, monkeypatch):
    Path("settings").write_text("[core]\nautocrlf = true\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "two" / ".git"))
    assert git.get(Reporter()) == WANTED
    Path("one").rename("gone")
    assert git.get(Reporter()) == WANTED


def test_missing_commit_and_other_files_are_refused(git):
    with pytest.raises(srlfw.SrlfwError, match=r"could not get file://.* at 1111.*--from FILE"):
        replace(git, repositories=(git.repositories[0]._replace(commit="1" * 40),)).get(Reporter())
    with pytest.raises(srlfw.SrlfwError, match=r"not the expected c\.tar\.xz"):
        replace(git, repositories=git.repositories[:1]).get(Reporter())
    assert cached() == []


def test_missing_git_is_named(git, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(srlfw.SrlfwError, match="takes git; install it"):
        git.get(Reporter())


def test_copy_may_be_packed_in_any_way(git):
    with zipfile.ZipFile("copy.zip", "w") as archive:
        for name, content in (WANTED | {"c/one/README": b"not needed"}).items():
            archive.writestr(name, content)
    assert git.get(Reporter(), Path("copy.zip")) == git.get(Reporter()) == WANTED


def test_archive_reaches_nothing_outside_itself(tmp_path):
    Path("secret").write_text("secret")
    Path("in").mkdir()
    with tarfile.open("in/a.tar", "w") as tar:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret")
        tar.addfile(link)
        tar.addfile(tarfile.TarInfo("../escaped"), io.BytesIO())
    assert archives.read_archive(Path("in/a.tar")) == {"../escaped": b""}
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.tar", "in", "secret"]


def test_archive_limit_and_damage(monkeypatch):
    archives.write_archive({"zeros": bytes(10_000)}, Path("a.tar.xz"))
    Path("cut.tar.xz").write_bytes(Path("a.tar.xz").read_bytes()[:70])
    with pytest.raises(srlfw.SrlfwError, match="is damaged"):
        archives.read_archive(Path("cut.tar.xz"))
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 9_999)
    with pytest.raises(srlfw.SrlfwError, match="unpacks past the limit of 9,999 bytes"):
        archives.read_archive(Path("a.tar.xz"))
