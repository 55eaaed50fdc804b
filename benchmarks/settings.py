"""What one run of the benchmarks was asked to measure."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

WORK = Path(__file__).parent / ".work"
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

Size = Literal["smoke", "standard", "full"]
# One raw result, as it is saved.
Row = dict[str, Any]
T = TypeVar("T")


class Broken(Exception):
    """A part cannot be measured. The message says why."""


@dataclass(frozen=True)
class Settings:
    data: Path
    size: Size
    # Whether quality is measured on the held-out side of each split, or on the side for tuning.
    held_out: bool
    url: str | None
    model: str | None
    # An empty folder for this part alone.
    scratch: Path
    # Where results are saved, and the homes that outlive a run.
    save: Path = WORK / "results"
    # How many sources of each labelled set are read; None for all.
    first: int | None = None
    # Whether a replay is reviewed by a script, in the builtin judge's place.
    scripted_reviewer: bool = False

    def lasting(self, name: str) -> Path:
        """Return a folder that the next run over the same sources finds again."""
        side = "test" if self.held_out else "tuning"
        return self.save / f"{name}-{side}-{self.first or self.by_size('1', 'all', 'all')}"

    def by_size(self, smoke: T, standard: T, full: T) -> T:
        return {"smoke": smoke, "standard": standard, "full": full}[self.size]

    def dataset(self, name: str) -> Path:
        if not (self.data / name).exists():
            raise Broken(f"{self.data / name} is missing. Give the folder of public data with --data.")
        return self.data / name
