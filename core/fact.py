"""A fact: something code has counted or seen, with how much it matters."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["OK", "INFO", "WARN", "FAIL", "UNKNOWN"]
# The levels that need a person's attention.
PROBLEMS = ("WARN", "FAIL", "UNKNOWN")


@dataclass(frozen=True)
class Fact:
    # Stable across nights, so that the brief can tell new from still open.
    name: str
    level: Level
    text: str
