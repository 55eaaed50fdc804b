"""One result of the doctor."""

from dataclasses import dataclass

from core.fact import Fact, Level


@dataclass(frozen=True)
class Check:
    # For a problem, its text ends with the fix.
    fact: Fact
    # A step whose own failure has these words has told the brief already.
    subject: str = ""
    # The brief learns of this by another way.
    in_brief: bool = False
    # The person may have chosen it, so the brief mentions it without asking for attention.
    by_choice: bool = False

    @classmethod
    def of(cls, name: str, level: Level, text: str, *, subject: str = "", in_brief: bool = False) -> "Check":
        return cls(Fact(name, level, text), subject, in_brief)
