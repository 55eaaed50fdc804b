"""The public AMI and ICSI meetings: loading, the fixed test split, and the scoring rule."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from facts.source import Line

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
AMI_TEST_TEAMS = frozenset({"ES2008", "ES2013", "ES2016", "IS1004", "IS1007", "TS3009", "TS3012"})
LONGEST_SPAN = 5
REACH = 2

Corpus = Literal["ami", "icsi"]
# The 1-based lines that support one gold item.
Item = tuple[int, ...]
# First and last cited line, 1-based.
Span = tuple[int, int]


@dataclass(frozen=True)
class Meeting:
    name: str
    corpus: Corpus
    path: Path
    # Meetings of one team stay on one side of any split. An ICSI meeting is its own team.
    team: str
    # Held out: never train, label or tune on it.
    test: bool
    lines: tuple[Line, ...]
    actions: tuple[Item, ...]
    decisions: tuple[Item, ...]


@dataclass(frozen=True)
class Score:
    hits: int = 0
    kept: int = 0
    gold: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.hits + other.hits, self.kept + other.kept, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.hits / self.kept if self.kept else 0.0

    @property
    def recall(self) -> float:
        return self.hits / self.gold if self.gold else 0.0


def load(corpus: Corpus, data: Path = DATA) -> list[Meeting]:
    """Every meeting of a corpus, in name order."""
    meetings = []
    for index, path in enumerate(sorted((data / corpus).glob("*.txt"))):
        gold = json.loads(path.with_suffix(".gold.json").read_text(encoding="utf-8"))
        team = path.stem[:6]
        meetings.append(
            Meeting(
                name=path.stem,
                corpus=corpus,
                path=path,
                team=team,
                test=team in AMI_TEST_TEAMS if corpus == "ami" else index % 4 == 1,
                lines=_lines(path),
                actions=tuple(tuple(item["lines"]) for item in gold["action_items"] if item["lines"]),
                decisions=tuple(tuple(item["lines"]) for item in gold.get("decisions", ()) if item["lines"]),
            )
        )
    return meetings


def score(spans: Iterable[Span], gold: Sequence[Item]) -> Score:
    """Score one meeting's findings, each given by its first cited span. Add the results with `+`.

    In the order given, a span of at most five lines hits the nearest gold item within two lines
    that is still free. A meeting with no gold item is not scored.
    """
    if not gold:
        return Score()
    free = list(gold)
    kept = 0
    for first, last in spans:
        kept += 1
        if not free or last - first >= LONGEST_SPAN:
            continue
        distance, nearest = min((max(first - line, line - last, 0), item) for item in free for line in item)
        if distance <= REACH:
            free.remove(nearest)
    return Score(hits=len(gold) - len(free), kept=kept, gold=len(gold))


def _lines(path: Path) -> tuple[Line, ...]:
    lines = []
    for number, row in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        speaker, _, text = row.partition(": ")
        if text.strip():
            lines.append(Line(number, text, speaker=speaker, label=f"{speaker}: "))
    return tuple(lines)
