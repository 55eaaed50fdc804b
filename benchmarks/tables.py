"""Markdown tables, and the intervals in them. Every interval is at 95%."""

import math
import random
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Z = 1.96
RESAMPLES = 1000
T = TypeVar("T")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def targets(rows: Iterable[tuple[str, str, bool]]) -> str:
    """Each row is a target, what was measured, and whether that meets it."""
    return table(["Target", "Measured", ""], [(*row[:2], verdict(row[2])) for row in rows])


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def wilson(hits: int, total: int) -> tuple[float, float]:
    centre = hits + Z**2 / 2
    spread = Z * math.sqrt(hits * (total - hits) / total + Z**2 / 4)
    return max(centre - spread, 0) / (total + Z**2), (centre + spread) / (total + Z**2)


def share(hits: int, total: int) -> str:
    if not total:
        return "none"
    low, high = wilson(hits, total)
    return f"{hits / total:.2f} ({hits}/{total}; {low:.2f}–{high:.2f})"


def resampled(groups: Sequence[Sequence[T]], figure: Callable[[list[T]], float]) -> str:
    """Return a figure with its bootstrap interval. A group, such as one document's items, is drawn whole."""
    chance = random.Random(0)
    draws = [
        figure([item for group in chance.choices(groups, k=len(groups)) for item in group])
        for _ in range(RESAMPLES)
    ]
    low, *_, high = statistics.quantiles(draws, n=40)
    return f"{figure([item for group in groups for item in group]):.2f} ({low:.2f}–{high:.2f})"


def grouped(items: Iterable[T], key: Callable[[T], object]) -> list[list[T]]:
    groups: dict[object, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())
