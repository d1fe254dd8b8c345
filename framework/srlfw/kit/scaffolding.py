"""Writing a new plugin's distribution."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.plugins.hookspecs import API_VERSION
from srlfw.plugins.registry import Registry

SCAFFOLD = Path(__file__).parent / "scaffold"


def commands_to_try(name: str, kind: str, folder: str = "") -> list[str]:
    """The shell commands that run the recipe of a new plugin, which is in `folder`."""
    run, module = f"srlfw run {folder}recipe.toml", _module(name)
    if kind == "format":
        return [f"srlfw convert sample --out sample.{module}", f"{run} --corpus sample.{module}"]
    return [run]


def _module(name: str) -> str:
    return re.sub(r"[-.]", "_", name).lower()


def new_plugin(name: str, kind: str = "template", *, parent: PathLike = ".") -> Path:
    """Write the distribution `name` into a folder of that name: a plugin, its tests and a recipe."""
    module, folder = _module(name), Path(parent, name)
    if not re.fullmatch(r"[A-Za-z]([\w.-]*[A-Za-z0-9])?", name, re.ASCII) or keyword.iskeyword(module):
        raise SrlfwError(f"{name!r} cannot name a package; use letters, digits and hyphens, as in my-plugin")
    if folder.exists():
        raise SrlfwError(f"{folder} exists already; choose another name")
    if find_spec(module) or module in Registry().names(kind):
        raise SrlfwError(f"a module or a {kind} is called {module} already; choose another name")
    sources = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "recipe.toml": f"{kind}.toml",
        f"src/{module}/__init__.py": f"{kind}.py",
        "tests/test_contract.py": "test_format.py" if kind == "format" else "test_contract.py",
    }
    values = {"name": name, "module": module, "kind": kind, "api": API_VERSION}
    values["commands"] = "\n".join(commands_to_try(name, kind))
    for target, source in sources.items():
        (folder / target).parent.mkdir(parents=True, exist_ok=True)
        text = Template((SCAFFOLD / f"{source}.in").read_text("utf-8")).substitute(values)
        (folder / target).write_text(text, "utf-8")
    return folder
