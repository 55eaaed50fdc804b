"""Who committed to or was given what, and by when."""

import sys
from typing import TYPE_CHECKING

from facts import scout
from facts.source import Source
from lanes.lane import Lane

if TYPE_CHECKING:
    pass


class ActionItems(Lane):
    name = "action-items"
    find = (
        "List the action items: work that someone committed to or was given, to do after the meeting. "
        "A passing remark, a wish, a refusal, finished work or a step within the meeting is none. "
        'Word each claim as "<Owner> will <task>", with "Someone" if no owner is named.'
    )
    example = (
        "1 Ida: I repainted the gate already.\n2 Could you order the tulip bulbs?\n3 Per: Sure, by Monday.\n"
        "4 A pond would be nice one day.",
        {2: "Per will order the tulip bulbs by Monday."},
    )
    cutoff = scout.ACTION_THRESHOLD
    question = "Did this person commit to this task, or get given it, and is it still to be done?"
    canary_set = "tasks"

    def rank(self, source: Source) -> list[float] | None:
        return scout.rank(source.lines, "actions")


LANE = ActionItems

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
