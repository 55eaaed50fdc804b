"""A lane as data: what its worker is asked, and what its reviewer is asked."""

from functools import cache

from pydantic import BaseModel, ConfigDict

from core.config.lanes import DEFAULT_SCHEDULE, lane_file
from core.report import DEFAULT_QUESTION


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Kind(Data):
    """A kind of finding that the ranker knows, so that a small worker is shown only the likely lines."""

    # How to word the finding of one line.
    word: str
    # The ranker's probability from which a line is asked about, and from which its finding is sure.
    ask_from: float
    sure_from: float


class Example(Data):
    """For a small worker: an excerpt, the row of it that is asked about (from 1), and the right reply."""

    kind: str
    text: str
    row: int
    reply: list[dict[str, str]]


class LaneSpec(Data):
    name: str
    # A cron schedule, which the config can override.
    schedule: str = DEFAULT_SCHEDULE
    # What a worker lists when it reads a whole text.
    find: str = ""
    # Without kinds, a small worker lists too, a little text at a time.
    kinds: dict[str, Kind] = {}
    examples: list[Example] = []
    # Its findings are tasks: they have owners and deadlines, and code reads those that structure gives.
    tasks: bool = False
    question: str = DEFAULT_QUESTION
    # Which file in review/canary_sets/ holds planted findings like this lane's.
    canary_set: str = "claims"
    queued: bool = True
    # Lines read under another edition count as unread.
    edition: str = ""

    def example_claims(self) -> list[str]:
        return [item.get("task") or item["claim"] for example in self.examples for item in example.reply]


@cache
def builtin_spec(name: str) -> LaneSpec:
    return LaneSpec.model_validate({"name": name, **lane_file(name)})
