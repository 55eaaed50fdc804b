"""Lines for a person at a terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from core.wording import one_line

COLOURS = {"ok": "green", "held": "yellow", "failed": "red"}


def show_line(status: str, name: str, text: str) -> None:
    row = Table.grid(padding=(0, 1))
    row.add_column(width=6)
    row.add_column(width=24)
    row.add_column(overflow="fold")
    row.add_row(Text(status, COLOURS[status]), Text(name, "bold"), Text(one_line(text)))
    Console(stderr=True).print(row)
