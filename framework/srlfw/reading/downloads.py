"""Finding a public corpus's archive: in `SRLFW_DATA`, in the user's cache, or at its source."""

import hashlib
import os
import shutil
import subprocess
import time
import urllib.request
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.error import HTTPError

from srlfw.errors import SrlfwError
from srlfw.files import cache_folder as cache_folder
from srlfw.files import replacing
from srlfw.reading.archives import MAX_ARCHIVE_BYTES, read_archive, write_archive
from srlfw.reporting import Reporter

TIMEOUT_SECONDS = 60
TRIES = 3
RETRY_SECONDS = 1
BLOCK_BYTES = 1 << 16
_ANOTHER_WAY = "get the archive some other way, then run `srlfw data get NAME --from FILE`"
# The bytes must be the commit's, whatever the user's settings, and a link must stay a plain file.
_GIT_SETTINGS = (
    "core.autocrlf=false", "core.eol=lf", "core.symlinks=false",
    "http.lowSpeedLimit=1", f"http.lowSpeedTime={TIMEOUT_SECONDS}",
)  # fmt: skip
# Inside a git hook, these would point git at the user's own repository.
_GIT_LOCATIONS = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}


@dataclass(frozen=True)
class Download:
    """An archive that is fetched once and then kept in the cache.

    Attributes:
        file: Its name in the cache.
        sha256: Its checksum.
    """

    file: str
    sha256: str

    def fetch(self, target: Path, reporter: Reporter) -> None:
        """Write the archive from its source to `target`, with progress to `reporter`."""
        raise NotImplementedError

    def unpack(self, path: Path, name: str) -> dict[str, bytes]:
        """The files of the copy at `path`, which must have the checksum. Messages call it `name`."""
        with path.open("rb") as file:
            self.verify(hashlib.file_digest(file, "sha256").hexdigest(), name)
        return read_archive(path, name)

    def verify(self, found: str, name: str) -> None:
        if found != self.sha256:
            raise SrlfwError(
                f"{name} is not the expected {self.file}: its SHA-256 is {found}, not {self.sha256}; "
                "replace or delete it"
            )

    def find(self) -> Path | None:
        """The copy on this machine, if there is one."""
        folders = os.environ.get("SRLFW_DATA") or cache_folder(), cache_folder()
        return next((path for folder in folders if (path := Path(folder, self.file)).is_file()), None)

    def get(self, reporter: Reporter, copy_of: Path | None = None) -> dict[str, bytes]:
        """The verified files. If they are not here yet, they are fetched, with progress to `reporter`.

        With `copy_of`, that file is cached in their place.
        """
        if not copy_of and (found := self.find()):
            return self.unpack(found, str(found))
        with replacing(cache_folder() / self.file) as scratch:
            if copy_of:
                shutil.copyfile(copy_of, scratch)
            else:
                self.fetch(scratch, reporter)
            return self.unpack(scratch, str(copy_of or "the download"))


@dataclass(frozen=True)
class WebDownload(Download):
    """An archive on the web.

    Attributes:
        url: Its address.
    """

    url: str

    def fetch(self, target: Path, reporter: Reporter) -> None:
        for tries_left in reversed(range(TRIES)):
            try:
                self._fetch_once(target, reporter)
                break
            except (OSError, HTTPException) as error:
                if not (tries_left and _may_pass(error)):
                    raise SrlfwError(f"could not download {self.url} ({error}); {_ANOTHER_WAY}") from None
                reporter.note(f"Downloading {self.file} failed ({error}). Trying again.")
                time.sleep(RETRY_SECONDS)

    def _fetch_once(self, target: Path, reporter: Reporter) -> None:
        digest = hashlib.sha256()
        with urllib.request.urlopen(self.url, timeout=TIMEOUT_SECONDS) as response, target.open("wb") as file:
            blocks = iter(lambda: response.read(BLOCK_BYTES), b"")
            for block in reporter.track(blocks, f"Downloading {self.file}"):
                file.write(block)
                digest.update(block)
                if file.tell() > MAX_ARCHIVE_BYTES:
                    raise SrlfwError(f"{self.url} is past the limit of {MAX_ARCHIVE_BYTES:,} bytes")
            # A connection that closes early reads like the end of the file.
            size = response.headers.get("Content-Length", "")
            if size.isdecimal() and file.tell() < int(size):
                raise ConnectionError(f"it was cut off after {file.tell():,} of {int(size):,} bytes")
            if not size and digest.hexdigest() != self.sha256:
                raise ConnectionError(f"it was cut off after {file.tell():,} bytes, or is another file")


def _may_pass(error: Exception) -> bool:
    """Whether the connection or the server failed, as opposed to the address or the disk."""
    if isinstance(error, HTTPError):
        return error.code >= HTTPStatus.INTERNAL_SERVER_ERROR
    return isinstance(getattr(error, "reason", error), ConnectionError | TimeoutError | HTTPException)


class Repository(NamedTuple):
    """Some files of a git repository at one commit.

    Attributes:
        url: The repository's address.
        commit: The commit's hash.
        folder: Where the files go in the archive.
        patterns: Their paths from the repository's top. A star stays within one name.
    """

    url: str
    commit: str
    folder: str
    patterns: tuple[str, ...]

    def holds(self, member: str) -> bool:
        return any(PurePosixPath("/", member).match(f"/{self.folder}/{pattern}") for pattern in self.patterns)

    def files(self) -> dict[str, bytes]:
        with TemporaryDirectory(prefix="srlfw-") as scratch:
            for command in (
                ("init", "--quiet", "--template="),
                ("remote", "add", "origin", self.url),
                ("sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in self.patterns)),
                ("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", self.commit),
                ("checkout", "--quiet", self.commit),
            ):
                self._git(command, scratch)
            return {
                f"{self.folder}/{path.relative_to(scratch).as_posix()}": path.read_bytes()
                for pattern in self.patterns
                for path in Path(scratch).glob(pattern)
            }

    def _git(self, command: tuple[str, ...], folder: str) -> None:
        environment = {key: value for key, value in os.environ.items() if key not in _GIT_LOCATIONS}
        if not shutil.which("git"):
            raise SrlfwError(f"getting {self.url} takes git; install it, or {_ANOTHER_WAY}")
        done = subprocess.run(
            ["git", *(part for setting in _GIT_SETTINGS for part in ("-c", setting)), *command],
            cwd=folder, env=environment | {"GIT_TERMINAL_PROMPT": "0"}, capture_output=True, text=True,
            errors="replace",
        )  # fmt: skip
        if done.returncode:
            cause = " ".join(done.stderr.split())
            raise SrlfwError(f"could not get {self.url} at {self.commit} ({cause}); {_ANOTHER_WAY}")


@dataclass(frozen=True)
class GitDownload(Download):
    """An archive made from repositories. Its checksum is of its files, however they were packed.

    Attributes:
        repositories: Where the files come from.
    """

    repositories: tuple[Repository, ...]

    def fetch(self, target: Path, reporter: Reporter) -> None:
        files: dict[str, bytes] = {}
        for repository in reporter.track(self.repositories, f"Downloading {self.file}"):
            files |= repository.files()
        write_archive(files, target)

    def unpack(self, path: Path, name: str) -> dict[str, bytes]:
        files = {
            member: content
            for member, content in sorted(read_archive(path, name).items())
            if any(repository.holds(member) for repository in self.repositories)
        }
        listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {m}\n" for m, content in files.items())
        self.verify(hashlib.sha256(listing.encode()).hexdigest(), name)
        return files
