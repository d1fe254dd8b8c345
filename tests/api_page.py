"""Writes docs/api.md from the source of the public names: `python tests/api_page.py > docs/api.md`."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec, resolve_name
from inspect import cleandoc, ismodule
from itertools import pairwise
from pathlib import Path

MODULES = [
    "srlfw", "srlfw.sentences", "srlfw.features", "srlfw.learning", "srlfw.kernels", "srlfw.stages",
    "srlfw.scoring", "srlfw.reading", "srlfw.text", "srlfw.plugins", "srlfw.arrays", "srlfw.files",
    "srlfw.storage", "srlfw.parallel", "srlfw.reporting",
]  # fmt: skip
INTRODUCTION = """# Python API

This page lists every public name. Programs need only `srlfw` itself, and the other modules serve
[plugins](plugins.md). Whatever is not listed may change in any release."""
SHOWN_SPECIALS = {"__call__", "__getitem__", "__and__"}


@dataclass
class Entry:
    """A public name, or a member of a public class."""

    name: str
    signature: str
    doc: str
    arguments: list[str] = field(default_factory=list)
    members: list["Entry"] = field(default_factory=list)


@cache
def _tree(module: str) -> ast.Module:
    path = Path(find_spec(module).origin)
    return ast.parse((stub if (stub := path.with_suffix(".pyi")).exists() else path).read_text("utf-8"))


def _find(module: str, name: str) -> Entry:
    """The last definition of a name, following imports."""
    found = None
    for node, after in pairwise([*ast.walk(_tree(module)), None]):
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            return _find(resolve_name("." * node.level + (node.module or ""), module), name)
        if getattr(node, "col_offset", None) == 0 and _name_of(node) == name:
            found = _entry(node, after)
    return found or _conditional(module, name)


def _conditional(module: str, name: str) -> Entry:
    """A name that is defined one way for type checkers, and another under `else`."""
    branches = (node.orelse for node in _tree(module).body if isinstance(node, ast.If))
    return next(_entry(*pair) for body in branches for pair in pairwise(body) if _name_of(pair[0]) == name)


def _name_of(node: ast.AST) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _entry(node: ast.stmt, after: ast.AST | None) -> Entry:
    name = _name_of(node)
    if isinstance(node, ast.FunctionDef):
        return _function(node)
    if isinstance(node, ast.ClassDef):
        return _class(node)
    is_documented = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
    value = ast.unparse(node.value)
    return Entry(
        name, f"{name} = {value}" if len(value) < 90 else name, is_documented * cleandoc(_text(after))
    )


def _text(node: ast.AST | None) -> str:
    return str(getattr(getattr(node, "value", None), "value", ""))


def _function(node: ast.FunctionDef) -> Entry:
    given = re.sub(r"^(self|cls)(, /)?(, )?", "", ast.unparse(node.args)).replace("=", " = ")
    arguments = [arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
    is_property = any("property" in ast.unparse(decorator) for decorator in node.decorator_list)
    result = ast.unparse(node.returns).strip("'") if node.returns else "Any"
    signature = f"{node.name}: {result}" if is_property else f"{node.name}({given}) -> {result}"
    arguments = [name for name in arguments if name not in ("self", "cls")]
    return Entry(node.name, signature, ast.get_docstring(node) or "", arguments)


def _class(node: ast.ClassDef) -> Entry:
    """Its fields are its arguments. A method without a docstring is not public."""
    bases = ", ".join(base for base in map(ast.unparse, node.bases) if not base.startswith("_"))
    entry = Entry(node.name, f"class {node.name}" + f"({bases})" * bool(bases), ast.get_docstring(node) or "")
    for member in node.body:
        name = _name_of(member) or "_"
        if name.startswith("_") and name not in SHOWN_SPECIALS:
            continue
        if isinstance(member, ast.FunctionDef) and ast.get_docstring(member):
            entry.members.append(_function(member))
        elif isinstance(member, ast.AnnAssign):
            keywords = {it.arg: it.value for it in getattr(member.value, "keywords", ())}
            if "description" in keywords:
                entry.members.append(Entry(name, name, f"{keywords['description'].value}."))
            else:
                entry.arguments.append(name)
    return entry


def entries(module: str) -> list[Entry]:
    loaded = import_module(module)
    names = (name for name in loaded.__all__ if not ismodule(getattr(loaded, name)))
    return [_find(module, name) for name in sorted(names, key=str.lower)]


def _markdown(doc: str) -> str:
    """A docstring's sections become lists, and its indented blocks stay code."""
    blocks = []
    for block in doc.split("\n\n"):
        title, _, rest = block.partition("\n")
        if title in ("Args:", "Attributes:"):
            items = (" ".join(item.split()).split(": ", 1) for item in re.split(r"\n(?=    \S)", rest))
            block = "\n".join(f"- `{name}`: {text}" for name, text in items)
        blocks.append(block)
    return "\n\n".join(blocks)


def _blocks() -> Iterator[str]:
    yield INTRODUCTION
    summaries = {module: import_module(module).__doc__.partition("\n")[0] for module in MODULES}
    rows = (f"| [`{module}`](#{module.replace('.', '')}) | {text} |" for module, text in summaries.items())
    yield "\n".join(["| Module | What it has |", "|---|---|", *rows])
    for module in MODULES:
        yield f"## `{module}`"
        for entry in entries(module):
            yield from (f"### `{entry.name}`", f"`{entry.signature}`", _markdown(entry.doc))
            for member in entry.members:
                yield f"**`{entry.name}.{member.signature}`**\n{_markdown(member.doc)}"


def page() -> str:
    return "\n\n".join(_blocks()) + "\n"


if __name__ == "__main__":
    print(page(), end="")
