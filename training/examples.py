"""The example lines in training/examples/: `[label]` headings over rows with {slots} to fill."""

import json
import random
import re
from pathlib import Path

FOLDER = Path(__file__).with_name("examples")
# Each row is filled this many times, so that the wording is learnt and not what fills it.
FILLINGS = 12


def rows(name: str) -> list[tuple[str, str]]:
    """Each row of a file as (label, text)."""
    labelled, label = [], ""
    for row in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", row):
            label = heading[1]
        elif label and row:
            labelled.append((label, row))
    return labelled


def filled(name: str) -> list[tuple[str, str, float]]:
    """Each filling as (label, text, share); the shares of one row add up to 1."""
    fillers = json.loads((FOLDER / "fillers.json").read_text(encoding="utf-8"))
    chance = random.Random(0)

    def fill(slot: re.Match[str]) -> str:
        text: str = chance.choice(fillers[slot[1].lower()])
        return text[0].upper() + text[1:] if slot[1].istitle() else text

    examples = []
    for label, row in rows(name):
        count = FILLINGS if "{" in row else 1
        examples += [(label, re.sub(r"\{(\w+)\}", fill, row), 1 / count) for _ in range(count)]
    return examples
