"""From a recipe's name or path to one table: `extends` followed, and settings applied."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError, unknown
from srlfw.files import PathLike, read_toml
from srlfw.plugins.additions import ADD, added, can_add
from srlfw.plugins.paths import written_in
from srlfw.reading.selection import without_conditions

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the recipes inside the package; a checkout has them at its top.
SHIPPED = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parents[1] / "recipes"

_SELECTORS = ("name", "strategy", "stage")


def find_file(name: PathLike, kind: str = "recipe", shipped: Path = SHIPPED, folder: Path = Path()) -> Path:
    """A file in `folder`, or else a shipped one, named as `m2_svm` or as `recipes/m2_svm.toml`."""
    path = Path(name)
    for candidate in (folder / path, folder / f"{path}.toml"):
        if candidate.is_file():
            return candidate
    if path.parent not in (Path(), Path("recipes") / shipped.relative_to(SHIPPED)):
        raise SrlfwError(f"there is no {kind} at {folder / path}")
    known = {file.stem: file for file in shipped.glob("*.toml")}
    stem = path.name.removesuffix(".toml")
    if stem not in known:
        raise unknown(kind, stem, known)
    return known[stem]


def shipped_names(folder: str = "") -> str:
    return ", ".join(sorted(file.stem for file in (SHIPPED / folder).glob("*.toml")))


def read_recipe(path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    if path.resolve() in extended_by:
        raise SrlfwError(f"{path} extends itself")
    return follow_extends(read_toml(path), path, extended_by)


def follow_extends(table: dict[str, Any], path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The whole of a recipe that stands in the file at `path`."""
    table = written_in(anchor_paths(table, path), path.parent)

    def base_of(name: str) -> dict[str, Any]:
        try:
            base = find_file(name, folder=path.parent)
            if base.resolve() == path.resolve():  # a user's m2_svm.toml may extend the shipped one
                base = find_file(Path(name).name, folder=SHIPPED)
        except SrlfwError as error:
            raise SrlfwError(f"{path}: extends: {error}") from None
        return read_recipe(base, (*extended_by, path.resolve()))

    def within_stages(value: Any) -> Any:
        """A stage, at any depth, may extend a stage of another recipe, named as `RECIPE#STAGE`."""
        if not isinstance(value, dict):
            return value
        stage = {key: within_stages(inner) for key, inner in value.items()}
        if "extends" not in stage:
            return stage
        recipe, _, name = str(stage.pop("extends")).partition("#")
        stages = {key: inner for key, inner in _as_table(base_of(recipe).get("stages")).items() if inner}
        if not name and len(stages) == 1:
            (name,) = stages
        if name not in stages:
            choices = ", ".join(f'"{recipe}#{key}"' for key in stages)
            raise SrlfwError(f"{path}: extends: name one of that recipe's stages: {choices or 'it has none'}")
        return merge(_as_table(stages[name]), stage)

    if "stages" in table:
        table["stages"] = within_stages(table["stages"])
    return merge(base_of(str(table.pop("extends"))), table) if "extends" in table else table


def anchor_paths(written: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """Start the paths of the corpus and the plugins from the folder of the file that holds them."""
    table, folder = dict(written), path.parent
    corpus = table.get("corpus")
    if isinstance(corpus, str):
        name, conditions = without_conditions(corpus)
        if Path(name).suffix or (folder / name).exists():
            table["corpus"] = f"{folder / name}{conditions}"
    if "plugins" in table:
        table["plugins"] = [str(folder / Path(file).expanduser()) for file in plugin_files(table, path)]
    return table


def plugin_files(table: Mapping[str, Any], source: PathLike) -> list[str]:
    files = table.get("plugins", [])
    if not isinstance(files, list) or not all(isinstance(file, str) for file in files):
        raise SrlfwError(f'{source}: plugins: give a list of Python files, like ["my.py"], not {files!r}')
    return files


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key, unless the change names another component. All else is replaced.

    A list grows by `add`. `plugins` always add up, since the inherited stages still need theirs.
    """
    merged = dict(base)
    for key, change in changes.items():
        old = _as_table(merged.get(key))
        if can_add(merged.get(key), change):
            change = added(merged[key], change)
        elif isinstance(change, Mapping) and all(change.get(k, old.get(k)) == old.get(k) for k in _SELECTORS):
            change = merge(old, change)
        elif key == "plugins" and isinstance(change, list):
            change = [*merged.get(key, ()), *change]
        merged[key] = change
    return merged


def with_setting(table: Mapping[str, Any], key: str, value: Any) -> dict[str, Any]:
    """A copy of the table with one dotted key set."""
    first, _, rest = key.partition(".")
    old = table.get(first)
    if can_add(old, change := {rest: value} if rest else value):
        return {**table, first: added(old, change)}
    return {**table, first: with_setting(_as_table(old), rest, value) if rest else value}


def with_settings(table: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a recipe with dotted keys set. A new stage that names no component is a typing mistake."""
    changed, stages = dict(table), _as_table(table.get("stages"))
    for key, value in settings.items():
        changed = with_setting(changed, key, value)
    for name, stage in _as_table(changed.get("stages")).items():
        if name not in stages and not _as_table(stage).keys() & {*_SELECTORS}:
            raise unknown("stage", name, stages)
    return changed


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """Read several `KEY=VALUE`. Of two for one key the later counts, but additions to a list add up."""
    parsed: dict[str, Any] = {}
    for key, value in map(parse_setting, settings):
        if key in parsed and key.endswith(f".{ADD}"):
            value = added({ADD: parsed[key]}, {ADD: value})[ADD]
        parsed[key] = value
    return parsed


def parse_setting(setting: str) -> tuple[str, Any]:
    """Read `KEY=VALUE`. The value is TOML, and a bare word is a string."""
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals or not key:
        raise SrlfwError(f"cannot read the setting {setting!r}; write it as KEY=VALUE, like seed=1")
    try:
        return key, tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError as error:
        if text.startswith(("[", "{")):
            raise SrlfwError(f"the value of {key} is not valid TOML (quote its strings): {error}") from None
        return key, text


def _as_table(value: Any) -> Mapping[str, Any]:
    if isinstance(value, str):
        return {"name": value}
    return value if isinstance(value, Mapping) else {}
