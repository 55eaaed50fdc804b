"""Who committed to or was given what, and by when."""

import sys

from core.models.types import Prompt
from core.report import Finding
from facts import scout
from facts.dates import due_date
from facts.owners import Ownership, ownership
from facts.passages import Passage, without_fillers
from facts.source import Source, once_a_source
from facts.words import content_words, overlap, words
from lanes.job import Job
from lanes.lane import Lane
from lanes.pointing import widen, wording_prompt
from lanes.task_wording import is_concrete, is_half_said, modal, plain_task, without_stale_date

FEW = 6
DOUBTFUL_IN_A_SHORT_TEXT = 0.6
# On the scout's score for stating a task. Below the first is "I'll do that"; below the second, tentative.
SAYS_WHAT, FIRM = 0.11, 0.85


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
    wording = "Shorten the note to its task, in its own words. Keep the name, the object and the deadline."
    wording_examples = (
        (
            "Ida will be ordering the the tulip bulbs from the nursery by Monday, those yellow ones",
            "Ida will order the tulip bulbs from the nursery by Monday.",
        ),
        (
            "Per will be looking at, come up with a w a watering plan for the greenhouse",
            "Per will come up with a watering plan for the greenhouse.",
        ),
        (
            "Someone will be sharpening the hedge shears and oiling the mower",
            "Someone will sharpen the hedge shears and oil the mower.",
        ),
    )
    cutoff = 0.4
    question = "Did this person commit to this task, or get given it, and is it still to be done?"
    canary_set = "tasks"

    def __init__(self) -> None:
        self._firmness = once_a_source(
            lambda source: scout.rank(source.lines, "tasks") or [0.0] * len(source.lines)
        )

    def rank(self, source: Source) -> list[float] | None:
        return scout.rank(source.lines, "actions")

    def picks(self, source: Source, scores: list[float]) -> list[int]:
        firmness = self._firmness(source)
        doubtful = self.cutoff if len(scores) > scout.LONG_TEXT else DOUBTFUL_IN_A_SHORT_TEXT
        picks: list[int] = []
        for index in super().picks(source, scores):
            # Doubtful lines are worth a look only while little else has turned up.
            if scores[index] < (scout.ACTION_THRESHOLD if len(picks) >= FEW else doubtful):
                break
            beside_a_better = any(abs(index - other) <= 2 for other in picks)
            if firmness[index] >= (0.5 if beside_a_better else SAYS_WHAT):
                picks.append(index)
        return picks

    def wording_prompt(self, passage: Passage) -> Prompt:
        return wording_prompt(self, _draft(passage.source, passage.new[0]))

    def finding(self, job: Job, passage: Passage, index: int, claim: str) -> Finding | None:
        source = passage.source
        said = ownership(source, index)
        if said and said.refused:
            return None
        if passage.picked:
            claim = _true_to(_draft(source, index), claim)
        subject, will, task = claim.partition(" will ")
        if will and len(words(task)) < 2:
            return None
        owner = said.owner if said else None
        if not passage.picked and will:
            owner = _owner(said, subject)
        # "Someone will think about that" tells nobody anything.
        if will and not owner and subject in ("Someone", "The team") and not is_concrete(task):
            return None
        # A mail's addressee is in its header, so no line need be cited for the name.
        sought = task if source.lines[index].addressee and will else claim
        evidence = job.cite(source, widen(source, index, sought, said.span if said else None))
        firm = (owner or (said and said.subject == "I")) and is_concrete(task or claim)
        if passage.picked:
            firm = firm and self._firmness(source)[index] >= FIRM
            firm = firm and not (source.kind == "transcript" and is_half_said(task))
        due = due_date(evidence.quote, source.date_of(source.lines[index]))
        if will and said:
            claim = f"{subject} {modal(said, subject, unanswered=source.kind == 'mail')} {task}"
        claim = without_stale_date(claim) if due else claim
        return Finding(claim=claim, owner=owner, due=due, evidence=[evidence], tentative=not firm)


def _draft(source: Source, index: int) -> str:
    """Put a line as "<Owner> will <task>" where its grammar allows, for a small worker to tidy."""
    line = source.lines[index]
    said = ownership(source, index)
    if said is None:
        text = without_fillers(line.text)
        return text[:1].upper() + text[1:]
    return f"{said.subject} will {plain_task(said.task, said.subject, line.speaker)}"


def _true_to(draft: str, claim: str) -> str:
    """Return a small worker's wording, unless it has changed the owner, added words or lost too many."""
    subject, will, _ = draft.partition(" will ")
    claimed, _, task = claim.partition(" will ")
    if will and claimed.lower() == subject.lower():
        claim = f"{subject} will {task}"
    kept_sense = claim.startswith(subject + will) if will else " will " not in claim
    if kept_sense and overlap(claim, draft) == 1 and overlap(draft, claim) >= 0.5:
        draft = claim
    return (draft if will else draft[:1].upper() + draft[1:]).rstrip(",. ") + "."


def _owner(said: Ownership | None, subject: str) -> str | None:
    """Return the owner that a capable worker named, in full where the grammar gives the same person."""
    nobody = not content_words(subject) - {"team", "everyon", "somebodi", "group"}
    if nobody:
        return None
    if said and said.owner and overlap(subject, f"{said.owner} {said.subject}") == 1:
        return said.owner
    return subject.removeprefix("The ")


LANE = ActionItems

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
