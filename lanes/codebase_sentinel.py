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
    wording = "Say in one short sentence what the line of code does. The hint says what to mention."
    wording_examples = (
        (
            "Code: subprocess.run('notify ' + gardener, shell=True)\n"
            "Hint: The code runs a command in a shell.",
            "The code runs a notify command in a shell.",
        ),
        (
            "Code: tulips = pickle.loads(packet)\nHint: The code deserializes data.",
            "The code deserializes data from packet.",
        ),
    )
    question = (
        "Do these lines of code do what the claim says, and could that cause a fault or a security hole?"
    )
    canary_set = "code"

    def gather(self, job: Job) -> None:
        read_hunks(job, watch_repositories(job))

    def example_claims(self) -> list[str]:
        # The wording examples are true of any line with that hazard, so a claim like them is no copy.
        return list(self.example[1].values()) if self.example else []

    def wording_prompt(self, passage: Passage) -> Prompt:
        hazard = hazard_at(passage.source, passage.new[0])
        assert hazard
        return wording_prompt(self, f"Code: {passage.lines[0].text.strip()}\nHint: {hazard.claim}")


LANE = CodebaseSentinel

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
