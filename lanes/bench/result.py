"""What the bench measured of one model: a row of its history, and an entry in its JSON report."""

import datetime as dt

from pydantic import BaseModel, computed_field

from core.models.grades import WorkerGrade


class Rate(BaseModel):
    count: int
    of: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rate(self) -> float:
        return round(self.count / self.of, 3) if self.of else 0.0

    def __str__(self) -> str:
        return f"{self.rate:.0%} ({self.count} of {self.of})" if self.of else "no claims"


class Speed(BaseModel):
    tokens: int
    seconds: float

    @computed_field  # type: ignore[prop-decorator]
    @property
    def per_second(self) -> float:
        return round(self.tokens / max(self.seconds, 0.001), 1)

    def __str__(self) -> str:
        return f"{self.per_second:,.{int(self.per_second < 10)}f} tokens/s"


class Result(BaseModel):
    """A measure is None where it does not apply, or where the model went down or time ran out first."""

    model: str
    measured: dt.datetime
    product: str
    suite: str
    available: bool = False
    # Why it was not measured in full.
    error: str | None = None
    server: str | None = None
    identity: str | None = None

    prompt_speed: Speed | None = None
    output_speed: Speed | None = None
    # Replies that could be used as they came.
    schema_compliance: Rate | None = None
    # Listing whole sources: the labelled tasks that it found, and its items that are none of them.
    extraction: Rate | None = None
    invention: Rate | None = None
    # Wording given places: replies that are unusable, or have the wrong owner or task.
    wording_invention: Rate | None = None
    reviewing: Rate | None = None
    true_kept: Rate | None = None
    false_rejected: Rate | None = None

    grade: WorkerGrade | None = None
    # Why its lists did not earn the grade `capable`.
    not_capable: str | None = None
    reviews: bool | None = None
    threshold: float | None = None
    regressions: list[str] = []

    def standing(self) -> str:
        """Say in a few words which roles it has earned."""
        worker = {
            "capable": "capable worker",
            "small": "small worker",
            "demoted": "demoted from worker",
            None: "",
        }[self.grade]
        reviewer = {True: "may review", False: "may not review", None: ""}[self.reviews]
        unmeasured = "not measured in full" if self.available else "not available"
        return ", ".join(filter(None, (worker, reviewer, self.error and unmeasured)))


# In the order of the report.
LABELS = {
    "prompt_speed": "Prompt speed",
    "output_speed": "Output speed",
    "schema_compliance": "Schema compliance",
    "extraction": "Tasks found",
    "invention": "Wrong items, listing sources",
    "wording_invention": "Wrong or unusable, wording places",
    "reviewing": "Reviewing accuracy",
    "true_kept": "True claims kept",
    "false_rejected": "False claims rejected",
}
