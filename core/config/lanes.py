"""The `lanes` section."""

import re

from pydantic import Field

from core.config.fields import Locations, Names, Timing, nearest
from core.config.models import Roles

# In the order of the night; report-qa is last because it reads the others' reports.
BUILTIN_LANES = {
    "action-items": "20 5 * * *",
    "codebase-sentinel": "40 5 * * *",
    "opportunity-miner": "50 5 * * 1",
    "knowledge-distiller": "50 5 * * 5",
    "report-qa": "15 6 * * *",
}
OWN_LANE_SCHEDULE = "0 6 * * *"


class LaneConfig(Timing):
    sources: Locations = []
    find: str | None = None
    question: str | None = None
    roles: Roles = Field(default_factory=Roles)
    probes: Names = []


def lane_problems(name: str, lane: LaneConfig) -> list[str]:
    problems = []
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name):
        problems.append("name it with letters, digits and hyphens")
    if name not in BUILTIN_LANES and not lane.find:
        likely = nearest(name, list(BUILTIN_LANES))
        problems.append(f"no such built-in lane. Did you mean `{likely}`? A lane of your own needs `find`")
    if name in BUILTIN_LANES and lane.find:
        problems.append("`find` is for a lane of your own: give this one another name")
    if not lane.sources and name != "report-qa":
        problems.append("list what it reads under `sources`")
    return problems
