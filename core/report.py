"""A lane's report and its findings: the public JSON format."""

import datetime as dt
from itertools import chain
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from core import clock
from core.fact import Fact

Verdict = Literal["PENDING", "DROP", "KEEP", "REJECT", "HELD"]
DropCause = Literal["source_gone"]
Status = Literal["PENDING", "HELD", "EMPTY", "PASS", "PARTIAL", "FAIL"]
ReportVerdict = Literal["FAIL", "PENDING", "HELD", "DOUBTFUL", "UNCHECKED", "PASS"]

DEFAULT_QUESTION = "Does the evidence support the claim?"
# The canary set of a report whose findings are tasks, and the question that their reviewer is asked.
TASKS = "tasks"
TASK_QUESTION = "Did this person commit to this task, or get given it, and is it still to be done?"


class Record(BaseModel):
    # Other programs' own fields survive a rewrite.
    model_config = ConfigDict(extra="allow", defer_build=True, coerce_numbers_to_str=True)


class Evidence(Record):
    source: int | str
    quote: str
    lines: tuple[int, int] | None = None
    speaker: str | None = None
    # When it was said or written.
    date: dt.date | None = None
    # A time or a page, for sources where a line number means nothing to a person.
    place: str | None = None


class Meeting(Record):
    title: str
    # None for a running log, in which each day is a meeting.
    date: dt.date | None = None
    people: list[str] = []


class ReportSource(Record):
    id: int | str
    path: str
    sha256: str | None = None
    # False when its date is only the day that the file was last saved.
    dated: bool = True
    # Set when the text is the file as of this commit of this repository, not the file on disk.
    repository: str | None = None
    commit: str | None = None
    # Set when the file is a report under judgement, whose JSON is read as keys and values.
    is_report: bool = False
    # Set when the file is the record of a meeting.
    meeting: Meeting | None = None
    # The name under which its "Me" or "You" was read, so that the filter reads it alike.
    me: str | None = None


class Update(Record):
    """What a later source makes of a task. Only structure says "ticked" and "cancelled", which close it."""

    # The id of its queue item, or of the first finding that was made of it.
    task: str
    now: Literal["done", "dropped", "moved", "handed on", "ticked", "cancelled"]


class Revisit(Record):
    """What a later decision does to an earlier one. Each is named by the id of its finding."""

    earlier: str
    later: str
    how: Literal["replaces", "repeats"]


class Finding(Record):
    id: str = ""
    claim: str
    owner: str | None = None
    due: dt.date | None = None
    evidence: list[Evidence] = []
    verdict: Verdict = "PENDING"
    reason: str = ""
    # For code that must act on a DROP. The reason is for people, and may be reworded.
    drop_cause: DropCause | None = None
    # The reviewer's probability of yes; 0 or 1 where its server gives none.
    probability: float | None = None
    tentative: bool = False
    # The ranker's probability for its line, where that proposed it.
    rank: float | None = None
    origin: Literal["model", "code"] = "model"
    # It says that its other quotes do not support its first, so it stands if the reviewer answers no to that.
    disputes: bool = False
    # The heading it goes under in the report.
    group: str | None = None
    # What code adds after the claim, such as a count. It is not reviewed.
    detail: str | None = None
    # Vault-relative paths of notes on the same subject.
    related: list[str] = []
    # The id of the queue item that stands for it, which may be an earlier wording's.
    item: str | None = None
    # The task of another day that it carries over, named as in `Update`.
    carries_on: str | None = None
    # Set when it is no task, but says what became of one. Its owner and due date are then the new ones.
    update_of: Update | None = None
    # Set when it says what became of a decision. The later one's quotes come first.
    revisits: Revisit | None = None
    # Why a firm, kept finding has no queue item.
    not_queued: str | None = None
    # The identity marks of the model that made it, so that it is not asked to review itself.
    made_by: list[str] = []

    @property
    def looks_back(self) -> bool:
        return bool(self.update_of or self.revisits)


class Coverage(Record):
    sources: int = 0
    words_read: int = 0
    # Left by a small worker; read once a capable one is up.
    words_skipped: int = 0
    # Left by the time budget or an outage; read by a later run.
    words_waiting: int = 0


class Activity(Record):
    """What is new in a repository. All but `elsewhere` and `releases` is about its main branch."""

    repository: str
    branch: str = ""
    # How many commits each made, merges left out.
    authors: dict[str, int] = {}
    # Of the commits that changed the most files.
    subjects: list[str] = []
    # Commits on other branches.
    elsewhere: int = 0
    releases: list[str] = []
    dependencies_added: list[str] = []
    dependencies_removed: list[str] = []
    dependencies_updated: list[str] = []
    migrations: int = 0


class Judged(Record):
    """A report that report-qa has judged."""

    name: str
    path: str
    verdict: ReportVerdict = "PENDING"
    # The verdict apart from the findings that need a reviewer.
    checked: ReportVerdict
    # The ids of the findings about it.
    findings: list[str] = []
    remark: str = ""

    def settle(self, findings: dict[str, Finding]) -> None:
        own = [findings[key] for key in self.findings if key in findings]
        marks = {self.checked, *(each.verdict for each in own)}
        marks |= {"DOUBTFUL" if each.tentative else "FAIL" for each in own if each.verdict == "KEEP"}
        self.verdict = next(verdict for verdict in get_args(ReportVerdict) if verdict in marks)


class Report(Record):
    format: Literal[1] = 1
    lane: str
    status: Status = "PENDING"
    created: dt.datetime | None = None
    worker: str | None = None
    reviewer: str | None = None
    self_review: bool = False
    # How the reviewer did on the planted findings.
    canaries: str | None = None
    question: str = DEFAULT_QUESTION
    # Which set of planted findings suits this lane's claims; see review/canary_sets/.
    canary_set: str = "claims"
    # Whether kept findings are things to do, and so join the queue.
    queued: bool = True
    # Why work was left unread, if an outage or a failure did that.
    outage: str | None = None
    coverage: Coverage | None = None
    facts: list[Fact] = []
    # The claims in the worker's prompt, which it may copy.
    examples: list[str] = []
    judged: list[Judged] = []
    activity: list[Activity] = []
    sources: list[ReportSource] = []
    findings: list[Finding] = Field(default_factory=list)

    def source(self, evidence: Evidence) -> ReportSource | None:
        # Ours are numbered from 1, and a first night can list thousands.
        likely = (
            self.sources[evidence.source - 1 : evidence.source] if isinstance(evidence.source, int) else []
        )
        return next(
            (each for each in chain(likely, self.sources) if str(each.id) == str(evidence.source)), None
        )

    def date_of(self, finding: Finding) -> dt.date:
        """Return when it was said, or else when it was read."""
        said = finding.evidence[0].date if finding.evidence else None
        return said or (self.created or clock.now()).date()

    def with_verdict(self, *verdicts: Verdict) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict in verdicts]

    def settle(self) -> None:
        """Set the status from the verdicts."""
        by_id = {finding.id: finding for finding in self.findings} if self.judged else {}
        for each in self.judged:
            each.settle(by_id)
        kept = len(self.with_verdict("KEEP"))
        if self.with_verdict("PENDING"):
            self.status = "PENDING"
        elif self.outage or self.with_verdict("HELD"):
            self.status = "HELD"
        elif not self.findings:
            self.status = "EMPTY"
        else:
            self.status = "PASS" if kept == len(self.findings) else "PARTIAL" if kept else "FAIL"
