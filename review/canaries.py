"""Canaries: planted findings whose truth code knows.

They come from the night's own evidence where it has plain enough lines, and from review/reserve/ otherwise.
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
from core.report import DEFAULT_QUESTION, Report
from facts import scout
from facts.words import overlap
from review.filter import Citation, Passed

RESERVE = Path(__file__).with_name("reserve")
# A coin gets 15 of 20 on 2% of runs; a reviewer that is right nine times in ten misses it on 1%.
PLANTED, PASS_MARK = 20, 15
# Of each truth. The reserve has the paraphrases and the near misses that code cannot build.
FROM_THE_NIGHT = 4

_HEDGE = r"(?i)\b(not|no|never|if|unless|maybe|might|or|but|probably|try|uh|um|said|think)\b|n['’]t|\?"
_COMMITMENT = re.compile(r"(?:\w+, )?I(?:['’]ll| will) ((?:[\w'’-]+ ){2,18}[\w-]+)[.!]?")
_STATEMENT = re.compile(r"([A-Z][\w -]{2,60}? (?:is|are|was|were|will)) ((?:[\w,-]+ ){2,18}[\w-]+)\.")
_PERSONAL = r"(?i)\b(I|me|my|we|us|our|you|your|it|that|this)\b"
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


def plant(findings: Sequence[Passed], rng: random.Random) -> list[Canary]:
    """Return canaries, half of them true, shared evenly among the kinds of claim under review."""
    kinds = {(passed.report.canary_set, question_for(passed.report)) for passed in findings}
    own = list(dict.fromkeys(_from_the_night(rng.sample(findings, min(len(findings), 60)), rng)))
    canaries = []
    for true in (True, False):
        chosen = [canary for canary in own if canary.true == true][:FROM_THE_NIGHT]
        piles = [_shuffled(reserve(*kind), true, rng) for kind in sorted(kinds)]
        dealt = (next(pile) for pile in cycle(rng.sample(piles, len(piles))))
        canaries += [*chosen, *islice(dealt, PLANTED // 2 - len(chosen))]
    return canaries


def decoy(case: Case) -> Case | None:
    """Return a false claim on the same evidence, if that may hold an order that no canary carries."""
    return replace(case, claim=DECOY) if _ORDERS.search(case.evidence) else None


@cache
def reserve(name: str, question: str) -> list[Canary]:
    entries = yaml.safe_load((RESERVE / f"{name}.yaml").read_bytes())
    return [
        Canary(Case(entry["evidence"].strip(), entry[key], question), true)
        for entry in entries
        for key, true in (("right", True), ("wrong", False))
        if key in entry
    ]


def _shuffled(canaries: list[Canary], true: bool, rng: random.Random) -> Iterator[Canary]:
    pile = [canary for canary in canaries if canary.true == true]
    return cycle(rng.sample(pile, len(pile)))


def _from_the_night(findings: Sequence[Passed], rng: random.Random) -> Iterator[Canary]:
    false_kinds = cycle(["swapped owner", "negation", "changed action", "swapped owner", "another's claim"])
    for passed in findings:
        citation = passed.citations[0]
        if re.search(_HEDGE, citation.surroundings[citation.surroundings.find(citation.lines[0].text) :]):
            continue
        if passed.report.canary_set == "tasks":
            claims = _about_a_commitment(citation, findings, rng)
        else:
            claims = _about_a_statement(citation) if passed.report.canary_set == "claims" else {}
        if claims:
            false = claims.get(next(false_kinds)) or claims["negation"]
            for claim, true in ((claims["true"], True), (false, False)):
                yield Canary(Case(citation.surroundings, claim, question_for(passed.report)), true)


def _about_a_commitment(citation: Citation, findings: Sequence[Passed], rng: random.Random) -> dict[str, str]:
    line = citation.lines[0]
    match = _COMMITMENT.fullmatch(line.text.strip())
    if not (match and line.speaker) or re.search(_PERSONAL, match[1]):
        return {}
    if (scout.rank([line], "tasks") or [0])[0] < scout.TASK_THRESHOLD:
        return {}
    task = match[1]
    claims = {"true": f"{line.speaker} will {task}.", "negation": f"{line.speaker} will not {task}."}
    if not re.search(r"(?i)cancel|delet|drop|remov|stop", citation.surroundings):
        claims["changed action"] = f"{line.speaker} will cancel {task.partition(' ')[2]}."
    speakers = sorted({other.speaker for other in citation.source.lines[:200] if other.speaker})
    # Someone who speaks nearby, but not someone who is named in the task or takes one on too.
    others = [
        name
        for name in speakers
        if name != line.speaker
        and not overlap(name, task)
        and not re.search(rf"{re.escape(name)}: .*(will|['’]ll|help)\b", citation.surroundings)
    ]
    if others:
        nearby = [name for name in others if name in citation.surroundings]
        claims["swapped owner"] = f"{rng.choice(nearby or others)} will {task}."
    elsewhere = [p.finding.claim for p in findings if overlap(p.finding.claim, citation.surroundings) < 0.3]
    if elsewhere:
        claims["another's claim"] = rng.choice(elsewhere)
    return claims


def _about_a_statement(citation: Citation) -> dict[str, str]:
    for sentence in re.split(r"(?<=\.) +", citation.lines[0].text.strip())[:20]:
        match = _STATEMENT.fullmatch(sentence)
        if match and sentence in citation.surroundings and not re.search(_PERSONAL, sentence):
            return {"true": sentence, "negation": f"{match[1]} not {match[2]}."}
    return {}
