"""What one run of the benchmarks was asked to measure."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

WORK = Path(__file__).parent / ".work"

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

    def by_size(self, smoke: T, standard: T, full: T) -> T:
        return {"smoke": smoke, "standard": standard, "full": full}[self.size]

    def dataset(self, name: str) -> Path:
        if not (self.data / name).exists():
            raise Broken(f"{self.data / name} is missing. Give the folder of public data with --data.")
        return self.data / name
