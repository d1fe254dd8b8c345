"""Finding a public corpus's files: in `SRLFW_DATA`, in the user's cache, or at their source."""

import hashlib
import os
import shutil
import urllib.request
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from platformdirs import user_cache_path

from srlfw.errors import SrlfwError
from srlfw.files import replacing
from srlfw.reporting import Reporter

TIMEOUT_SECONDS = 60
BLOCK_BYTES = 1 << 16


def cache_folder() -> Path:
    return Path(os.environ.get("SRLFW_CACHE") or user_cache_path("srlfw"))


@dataclass(frozen=True)
class Download:
    """One file, known by its checksum."""

    file: str
    url: str
    sha256: str

    def find(self) -> Path | None:
        """The copy on this machine, if there is one."""
        folders = os.environ.get("SRLFW_DATA") or cache_folder(), cache_folder()
        return next((path for folder in folders if (path := Path(folder, self.file)).is_file()), None)

    def get(self, reporter: Reporter, copy_of: Path | None = None) -> Path:
        """The verified file, which is fetched, or copied from `copy_of`, if it is not here yet."""
        if not copy_of and (found := self.find()):
            self.verify(found, str(found))
            return found
        target = cache_folder() / self.file
        with replacing(target) as scratch:
            if copy_of:
                shutil.copyfile(copy_of, scratch)
            else:
                self.fetch(scratch, reporter)
            self.verify(scratch, str(copy_of or self.url))
        return target

    def verify(self, path: Path, name: str) -> None:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != self.sha256:
            raise SrlfwError(
                f"{name} is not the expected {self.file}: its SHA-256 is {found}, not {self.sha256}"
            )

    def fetch(self, target: Path, reporter: Reporter) -> None:
        try:
            with urllib.request.urlopen(self.url, timeout=TIMEOUT_SECONDS) as response:
                parts = iter(lambda: response.read(BLOCK_BYTES), b"")
                content = b"".join(reporter.track(parts, f"Downloading {self.file}"))
        except (OSError, HTTPException) as error:
            raise SrlfwError(
                f"could not download {self.url} ({error}); get the file some other way, "
                "then run `srlfw data get NAME --from FILE`"
            ) from None
        target.write_bytes(content)
