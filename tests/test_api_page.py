import ast
import re
from importlib import import_module
from inspect import ismodule
from pathlib import Path

import pytest

from api_page import MODULES, entries, page

ROOT = Path(__file__).parents[1]


def undocumented(entry, owner=""):
    name = owner + entry.name
    if not entry.doc:
        yield name
    for argument in entry.arguments:
        if not re.search(rf"`{argument}\b|^    {argument}: ", entry.doc, re.MULTILINE):
            yield f"{name}({argument})"
    for member in entry.members:
        yield from undocumented(member, f"{name}.")


def test_the_page_is_current():
    advice = "run: python tests/api_page.py > docs/api.md"
    assert (ROOT / "docs" / "api.md").read_text("utf-8") == page(), advice


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_is_on_the_page_with_its_arguments(module):
    section = (ROOT / "docs" / "api.md").read_text("utf-8").split(f"\n## `{module}`\n")[1].split("\n## ")[0]
    names = {
        name for name in import_module(module).__all__ if not ismodule(getattr(import_module(module), name))
    }
    assert set(re.findall(r"^### `(\w+)`", section, re.MULTILINE)) == names
    assert [fault for entry in entries(module) for fault in undocumented(entry)] == []


def test_every_module_with_a_list_of_public_names_is_on_the_page():
    stubs = (ROOT / "framework").rglob("__init__.pyi")
    assert {".".join(stub.relative_to(ROOT / "framework").parts[:-1]) for stub in stubs} <= set(MODULES)


def test_the_built_in_plugins_import_only_public_names():
    private = [
        f"{file.name}: {node.module}.{alias.name}"
        for file in (ROOT / "plugins").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "srlfw"
        for alias in node.names
        if node.module not in MODULES or alias.name not in import_module(node.module).__all__
    ]
    assert private == []
