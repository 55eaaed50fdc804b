"""The dependencies that a project's manifest declares."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from typing import Any

# By name, what is asked of each.
Dependencies = dict[str, str]


def is_manifest(name: str) -> bool:
    return _reader(name) is not None


def dependencies(name: str, text: str) -> Dependencies | None:
    """Return None for a file that is no manifest, or does not parse."""
    read = _reader(name)
    if read is None:
        return None
    try:
        return read(text) if text.strip() else {}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None


def _reader(name: str) -> Callable[[str], Dependencies] | None:
    base = name.rpartition("/")[2]
    return next((read for pattern, read in _READERS.items() if fnmatchcase(base, pattern)), None)


def _requirements(rows: Iterable[Any]) -> Dependencies:
    found = [re.match(r"\s*(\w[\w.-]*)(?![\w.+-]*:)([^#]*)", row) for row in rows if isinstance(row, str)]
    return {match[1].lower(): match[2].strip() for match in found if match}


def _tables(document: Any, *names: str) -> Dependencies:
    return {key: str(value) for name in names for key, value in document.get(name, {}).items()}


def _pyproject(text: str) -> Dependencies:
    document = tomllib.loads(text)
    project = document.get("project", {})
    groups = project.get("optional-dependencies", {}) | document.get("dependency-groups", {})
    rows = [*project.get("dependencies", []), *(row for group in groups.values() for row in group)]
    return _requirements(rows) | _tables(document.get("tool", {}).get("poetry", {}), "dependencies")


_READERS: dict[str, Callable[[str], Dependencies]] = {
    "pyproject.toml": _pyproject,
    "requirements*.txt": lambda text: _requirements(text.splitlines()),
    "package.json": lambda text: _tables(json.loads(text), "dependencies", "devDependencies"),
    "composer.json": lambda text: _tables(json.loads(text), "require", "require-dev"),
    "Cargo.toml": lambda text: _tables(tomllib.loads(text), "dependencies", "dev-dependencies"),
    "go.mod": lambda text: dict(re.findall(r"(?m)^[ \t]*(?:require )?(\S+) (v\S+)[ \t]*$", text)),
    "Gemfile": lambda text: dict(re.findall(r"""(?m)^[ \t]*gem ["']([^"'\n]+)["']([^#\n]*)""", text)),
}
