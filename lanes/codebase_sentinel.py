"""What changed in each git repository, and what in it needs a look."""

import sys

from core.models.types import Prompt
from facts.passages import Passage
from facts.repository.hazards import hazard_at
from lanes.job import Job
from lanes.lane import Lane
from lanes.pointing import wording_prompt
from lanes.sentinel.hunks import read_hunks
from lanes.sentinel.watch import watch_repositories


class CodebaseSentinel(Lane):
    name = "codebase-sentinel"
    find = (
        "Review this change to a program. Lines that start with + are new. List each new line that "
        "has a bug, opens a security hole or can lose data. Style, naming, missing tests and TODO comments "
        "are none, and most changes have none. Say what the line does wrong, without a line number."
    )
    example = (
        "1 def ripe(beds, day):\n2 +     names = [bed.name for bed in beds if bed.due <= day]\n"
        "3 +     os.system('notify ' + names[0])\n4       return names",
        {3: "ripe passes a bed's name to a shell without quoting it."},
    )
    wording = "Reword the note about a line of code as one plain sentence. Keep its names, and add nothing."
    wording_examples = (
        ("ripe runs a command in a shell", "ripe runs a command in a shell."),
        ("the code ignores every exception", "The code ignores every exception."),
    )
    question = (
        "Do these lines of code do what the claim says, and could that cause a fault or a security hole?"
    )
    canary_set = "code"

    def gather(self, job: Job) -> None:
        read_hunks(job, watch_repositories(job))

    def wording_prompt(self, passage: Passage) -> Prompt:
        hazard = hazard_at(passage.source, passage.new[0])
        assert hazard
        return wording_prompt(self, hazard.does)


LANE = CodebaseSentinel

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
