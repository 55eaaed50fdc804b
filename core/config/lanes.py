"""The `lanes` section."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from core.config.fields import Locations, Names, Timing, nearest
from core.config.models import Roles

# A built-in lane is a folder here that holds a lane.yaml. Its code is not imported for this.
LANES_FOLDER = Path(__file__).parents[2] / "lanes"
DEFAULT_SCHEDULE = "0 6 * * *"


def lane_file(name: str) -> dict[str, Any]:
    """Return what a built-in lane's YAML file holds."""
    text = (LANES_FOLDER / name.replace("-", "_") / "lane.yaml").read_bytes()
    # Every command reads these files, and the C parser is ten times as fast.
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def find_builtin_lanes() -> dict[str, str]:
    """Return the schedule of each built-in lane, in the order of the night."""
    names = [file.parent.name.replace("_", "-") for file in sorted(LANES_FOLDER.glob("*/lane.yaml"))]
    schedules = {name: lane_file(name).get("schedule", DEFAULT_SCHEDULE) for name in names}
    return dict(sorted(schedules.items(), key=lambda lane: _place_in_the_night(lane[1])))


def _place_in_the_night(schedule: str) -> tuple[str, ...]:
    minute, hour, *days = schedule.split()
    return hour.zfill(2), minute.zfill(2), *days


BUILTIN_LANES = find_builtin_lanes()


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
