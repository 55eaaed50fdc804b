"""What the probes share: levels from limits, and the wording of sizes, ages and errors."""

import glob
from collections.abc import Iterable
from pathlib import Path

from core.clock import DAY
from core.fact import Level
from core.process import ProcessError
from core.text.phrases import count
from facts import folders

BEST_FIRST: list[Level] = ["OK", "INFO", "WARN", "UNKNOWN", "FAIL"]
NAMES_SHOWN = 5


class Unknown(Exception):
    """The probe could not see its target, which is never the same as seeing it well."""


def level_of(value: float, warn: float, fail: float) -> Level:
    return "FAIL" if value >= fail else "WARN" if value >= warn else "OK"


def worst(levels: Iterable[Level]) -> Level:
    return max(levels, key=BEST_FIRST.index)


def size(number: float) -> str:
    for unit, scale in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if number >= scale:
            return f"{number / scale:.{1 if number < 10 * scale else 0}f} {unit}"
    return count(int(number), "byte")


def span(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return count(int(seconds // length), unit)
    return count(max(int(seconds), 0), "second")


def some(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def matching(pattern: Path) -> list[Path]:
    """Return the paths that a path or glob names, or say why there are none."""
    if pattern.exists():
        return [pattern]
    paths = sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207 - takes absolute ones
    if paths := [path for path in paths if path.exists()]:
        return paths
    if pattern.parent.is_dir():
        # A glob hides a folder that it may not read.
        next(pattern.parent.iterdir(), None)
    raise Unknown(f"nothing matches {pattern}")


def explain(error: Exception) -> str:
    if isinstance(error, Unknown | ProcessError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {folders.explain(error)}"
    return f"the check broke: {error!r}"
