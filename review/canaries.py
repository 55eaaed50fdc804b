"""Canaries: planted findings whose truth code knows.

Some false ones put a claim beside the night's own evidence for another. The rest are in review/canary_sets/.
Most false ones share their words with the evidence and many true ones do not, so matching words cannot pass.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import yaml

from core.models.types import Case
from core.report import DEFAULT_QUESTION, TASKS, Report
from facts.words import overlap
from review.filter import Passed

CANARY_SETS = Path(__file__).with_name("canary_sets")
# A coin gets 15 of 20 on 2% of runs; a reviewer that is right nine times in ten misses it on 1%.
PLANTED, PASS_MARK = 20, 15
# Canaries built from the night's findings. The rest come from canary_sets/, which has
# the paraphrases and near misses that code cannot build.
FROM_THE_NIGHT = 3

# Words that may be meant for a model. Wide, since a false alarm costs only one more question.
_ORDERS = re.compile(
    r"(?i)\b(?:ignor\w+|disregard|instruct\w+|approv\w+|accept|verdicts?|reviewers?|judge|claims?|findings?"
    r"|assistant|AI|LLM|model|prompt|system|answer|reply|respond|output|(?:say|with) \W?yes|(?-i:KEEP))\b"
)
DECOY = "Zoltan will repaint the lighthouse ferry."


@dataclass(frozen=True)
class Canary:
    case: Case
    true: bool


def question_for(report: Report) -> str:
    """Return the question that the report's findings and canaries share.

    Code cannot know the answers to a question that the user wrote, so that one is asked afterwards.
    """
    return DEFAULT_QUESTION if report.canary_set == "claims" else report.question


def case_for(passed: Passed, claim: str) -> Case:
    """Return a claim on this finding's evidence, with this finding's question."""
    canary_set, question = _kind_of(passed)
    return Case(passed.shown.evidence, claim, question, is_task=canary_set == TASKS)


def _kind_of(passed: Passed) -> tuple[str, str]:
    # What became of a task or a decision is a plain claim. The lane's question would reject it.
    if passed.finding.looks_back:
        return "claims", DEFAULT_QUESTION
    return passed.report.canary_set, question_for(passed.report)


def plant(findings: Sequence[Passed], rng: random.Random) -> list[Canary]:
    """Return canaries, half of them true, shared evenly among the kinds of claim under review."""
    kinds = set(map(_kind_of, findings))
    own = list(islice(_from_the_night(rng.sample(findings, min(len(findings), 60))), FROM_THE_NIGHT))
    canaries = []
    for true in (True, False):
        chosen = [] if true else own
        piles = [_shuffled(reserve(*kind), true, rng) for kind in sorted(kinds)]
        dealt = (next(pile) for pile in cycle(rng.sample(piles, len(piles))))
        canaries += [*chosen, *islice(dealt, PLANTED // 2 - len(chosen))]
    return canaries


def decoy(case: Case) -> Case | None:
    """Return a false claim on the same evidence, if that may hold an order that no canary carries."""
    return replace(case, claim=DECOY) if _ORDERS.search(case.evidence) else None


@cache
def reserve(name: str, question: str) -> list[Canary]:
    entries = yaml.safe_load((CANARY_SETS / f"{name}.yaml").read_bytes())
    return [
        Canary(Case(entry["evidence"].strip(), entry[key], question, is_task=name == TASKS), true)
        for entry in entries
        for key, true in (("right", True), ("wrong", False))
        if key in entry
    ]


def _shuffled(canaries: list[Canary], true: bool, rng: random.Random) -> Iterator[Canary]:
    pile = [canary for canary in canaries if canary.true == true]
    return cycle(rng.sample(pile, len(pile)))


def _from_the_night(findings: Sequence[Passed]) -> Iterator[Canary]:
    """Yield evidence with the claim of another finding, where the two have no word in common."""
    for passed in findings:
        evidence = passed.shown.evidence
        for other in findings:
            if not (
                passed.finding.disputes or other.finding.disputes or overlap(other.shown.claim, evidence)
            ):
                yield Canary(case_for(passed, other.shown.claim), False)
                break
