"""What a brief says, before it is worded. Dumped, it is the brief's public JSON report."""

import datetime as dt
import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, computed_field

from core.fact import PROBLEMS, Fact, Level
from core.text.phrases import shorten
from core.text.secrets import mask

Status = Literal["ALL_CLEAR", "ATTENTION"]
# Where a fact is from. At one level, causes come before their effects.
Kind = Literal["pipeline", "finding", "probe", "step", "note", "delivery"]
KINDS = ["pipeline", "delivery", "finding", "probe", "step", "note"]
WORST_FIRST = ["FAIL", "UNKNOWN", "WARN", "INFO", "OK"]

Text = Annotated[str, BeforeValidator(lambda text: shorten(mask(text), 1000))]
# A file name need not be Unicode, but JSON and mail must be.
FileName = Annotated[str, BeforeValidator(lambda path: mask(str(path)).encode(errors="replace").decode())]


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Line(Record):
    """A fact on the sheet."""

    name: Text
    level: Level
    text: Text
    kind: Kind
    # The first day of an unbroken run of briefs in which it needed attention.
    since: dt.date | None = None

    @property
    def needs_attention(self) -> bool:
        return self.level in PROBLEMS


def lines(kind: Kind, *facts: Fact) -> list[Line]:
    return [Line(name=fact.name, level=fact.level, text=fact.text, kind=kind) for fact in facts]


class Entry(Record):
    """A kept finding, with what leads to its source."""

    id: Text
    lane: Text
    claim: Text
    detail: Text | None = None
    owner: Text | None = None
    due: dt.date | None = None
    flag: Text | None = None
    quote: Text | None = None
    speaker: Text | None = None
    source: FileName | None = None
    place: Text | None = None
    report: FileName | None = None


class ReportLine(Record):
    lane: Text
    note: FileName
    text: Text
    # Apart, since a night's reports mostly share one reviewer and one score.
    review: Text = ""


class Findings(Record):
    due: list[Entry] = []
    new: list[Entry] = []
    waiting: list[Entry] = []
    open: int = 0
    reports: list[ReportLine] = []
    # The ids that are no longer new tomorrow.
    told: list[str] = []


class Usage(Record):
    measured_tokens: int
    estimated_tokens: int
    # By the name of the rate.
    prices: dict[str, float]


class Cost(Record):
    currency: str
    last_24_hours: Usage
    all_time: Usage


class Brief(Record):
    format: Literal[1] = 1
    date: dt.date
    facts: list[Line] = []
    resolved: list[Line] = []
    narration: Text = ""
    narrator: Text = ""
    findings: Findings = Findings()
    cost: Cost | None = None
    # The 13 days before this one; None where there was no brief.
    trend: list[Status | None] = []
    # Runs and reports up to this instant have been told of.
    told_until: float = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Status:
        return "ATTENTION" if self.issues or not self.facts else "ALL_CLEAR"

    @property
    def issues(self) -> list[Line]:
        """The facts that need attention, the worst first."""
        return sorted(
            (line for line in self.facts if line.needs_attention),
            key=lambda line: (WORST_FIRST.index(line.level), KINDS.index(line.kind), line.since != self.date),
        )

    def news(self, *without: Kind) -> set[str]:
        """Return what is worth a mail when it is new. Figures that drift are left out."""
        facts = {
            (line.name, line.level, re.sub(r"[\d.,]+", "", line.text) if line.needs_attention else "")
            for line in self.facts
            if line.kind not in without and (line.needs_attention or line.kind != "delivery")
        }
        found = self.findings
        lists = {"due": found.due, "new": found.new, "waiting": found.waiting}
        ids = {f"{name} {entry.id}" for name, entries in lists.items() for entry in entries}
        return {self.status, *map(repr, facts), *ids}
