"""What a brief says, before it is worded. Dumped, it is the brief's public JSON report."""

import datetime as dt
import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, computed_field

from core.fact import PROBLEMS, Fact, Level
from core.text.phrases import shorten
from core.text.secrets import mask

Status = Literal["ALL_CLEAR", "ATTENTION"]
# Where a fact is from. What is wrong in the person's work comes first, and causes before their effects.
Kind = Literal["pipeline", "finding", "probe", "step", "note", "delivery"]
KINDS = ["finding", "pipeline", "delivery", "probe", "step", "note"]
WORST_FIRST = ["FAIL", "UNKNOWN", "WARN", "INFO", "OK"]

Text = Annotated[str, BeforeValidator(lambda text: shorten(mask(text), 1000))]
# A file name need not be Unicode, but JSON and mail must be.
FileName = Annotated[str, BeforeValidator(lambda path: mask(str(path)).encode(errors="replace").decode())]


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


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
    # The user's own, and what the user waits on someone else for. A task for everyone is neither.
    mine: bool = False
    theirs: bool = False
    # On a due item: no earlier brief knew it.
    is_new: bool = False
    # Kept, but with doubt.
    unsure: bool = False
    # What a later source says of it. The quote and its place are then that source's.
    looks: Literal["done", "dropped"] | None = None


class Line(Record):
    """A fact on the sheet."""

    name: Text
    level: Level
    text: Text
    kind: Kind
    # The first day of an unbroken run of briefs in which it needed attention.
    since: dt.date | None = None
    # The last brief said the same, figures apart.
    unchanged: bool = False
    # Set where the fact is a finding. A lane's findings share one name.
    entry: Entry | None = None

    @property
    def key(self) -> str:
        return self.entry.id if self.entry else self.name

    @property
    def gist(self) -> tuple[str, str, str]:
        """What it says, without the figures that drift."""
        return self.key, self.level, re.sub(r"[\d.,]+", "", self.text) if self.needs_attention else ""

    @property
    def needs_attention(self) -> bool:
        return self.level in PROBLEMS


def _urgency(line: Line) -> tuple[int, bool, int, int]:
    is_failure = line.level == "FAIL"
    # A new finding, which may be a hole in the code, never stands behind what has been told before.
    if not line.unchanged and (is_failure or line.entry):
        tier = 0
    elif is_failure:
        tier = 1
    else:
        tier = 3 if line.unchanged else 2
    return tier, not is_failure, KINDS.index(line.kind), WORST_FIRST.index(line.level)


def lines(kind: Kind, *facts: Fact) -> list[Line]:
    return [Line(name=fact.name, level=fact.level, text=fact.text, kind=kind) for fact in facts]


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
    # Open items that a later source says are done or dropped.
    looks: list[Entry] = []
    # Since the last brief.
    dismissed: list[Entry] = []
    open: int = 0
    suggested: int = 0
    # How many kept tasks were not queued, by the reason.
    not_queued: dict[Text, int] = {}
    words_read: int = 0
    reports: list[ReportLine] = []
    # The ids that are no longer new tomorrow.
    told: list[str] = []


class Meeting(Record):
    id: int
    title: Text
    date: dt.date
    people: list[Text]
    source: FileName
    note: FileName | None
    # Its kept findings. `detail` says which are no tasks: "decision", "lesson", "open question".
    points: list[Entry]
    unreviewed: int

    def of_kind(self, detail: str | None) -> list[Entry]:
        return [point for point in self.points if point.detail == detail]


class Appointment(Record):
    """A meeting of today, with what there is to know before it."""

    title: Text
    start: dt.time | None
    attendees: list[Text]
    open: list[Entry] = []
    last: Meeting | None = None


class Article(Record):
    title: Text
    summary: Text
    note: FileName


class Repository(Record):
    name: Text
    text: Text
    report: FileName


class Week(Record):
    first: dt.date
    done: list[Entry]
    slipped: list[Entry]
    decided: list[Entry]
    waiting: list[Entry]
    note: FileName | None = None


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
    appointments: list[Appointment] = []
    meetings: list[Meeting] = []
    articles: list[Article] = []
    repositories: list[Repository] = []
    week: Week | None = None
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
        """The facts that need attention, the worst and newest first."""
        return sorted((line for line in self.facts if line.needs_attention), key=_urgency)

    def news(self, *without: Kind) -> set[str]:
        """Return what is worth a mail when it is new. Figures that drift are left out."""
        facts = {
            line.gist
            for line in self.facts
            if line.kind not in without and (line.needs_attention or line.kind != "delivery")
        }
        found = self.findings
        lists = {"due": found.due, "new": found.new, "waiting": found.waiting, "looks": found.looks}
        ids = {f"{name} {entry.id}" for name, entries in lists.items() for entry in entries}
        ids |= {f"meeting {meeting.id}" for meeting in self.meetings}
        return {self.status, *map(repr, facts), *ids}
