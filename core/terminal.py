"""Rows of verdict, name and text for a person to read. Without rich, which `status` has no time to import."""

import os
import shutil
import textwrap
from collections.abc import Sequence
from typing import TextIO

from core.text.phrases import one_line

GREEN, YELLOW, RED = 32, 33, 31
COLOURS = {
    "ok": GREEN,
    **dict.fromkeys(["held", "warn", "unknown", "missed"], YELLOW),
    **dict.fromkeys(["fail", "failed", "killed"], RED),
}
VERDICT_WIDTH = 8
WIDEST_NAME = 24


def table(rows: Sequence[tuple[str, str, str]], stream: TextIO, name_width: int = 0) -> str:
    """Lay the rows out for that stream: wrapped and coloured on a terminal, else one plain line each."""
    name_width = name_width or min(max((len(name) for _, name, _ in rows), default=0), WIDEST_NAME)
    indent = " " * (VERDICT_WIDTH + name_width + 2)
    width = max(shutil.get_terminal_size().columns, len(indent) + 30)
    lines = []
    for verdict, name, text in rows:
        line = f"{verdict:<{VERDICT_WIDTH}}{one_line(name):<{name_width}}  {one_line(text)}".rstrip()
        if stream.isatty():
            # Paths and commands stay whole, for copying.
            line = textwrap.fill(
                line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
            )
            if verdict.lower() in COLOURS and not os.environ.get("NO_COLOR"):
                line = f"\x1b[{COLOURS[verdict.lower()]}m{verdict}\x1b[0m{line[len(verdict) :]}"
        lines.append(line)
    return "\n".join(lines)
