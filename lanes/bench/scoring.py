"""Turns answers into rates, and rates into roles. No model takes part."""

from collections.abc import Sequence

from core.models.grades import Grade, WorkerGrade
from facts.words import content_words, overlap
from lanes.bench.result import Rate
from lanes.bench.suite import DATE, Meeting, Task
from lanes.pointing import Claims
from review.backing import unbacked

FINDS_ENOUGH = 0.7
# The filter and the reviewer still stand behind a worker, so it need not be flawless.
INVENTS_TOO_MUCH = 1 / 3
# A coin reaches 30 of 40 on about one run in a thousand.
REVIEWS_WELL, EACH_SIDE = 0.75, 0.6
THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
# On so small a suite, a smaller gain from moving the threshold is luck.
WORTH_MOVING = 3


def score_reading(meetings: Sequence[Meeting], answers: Sequence[Claims]) -> tuple[Rate, Rate]:
    """Return the extraction and invention rates. A claim made twice counts once."""
    found = invented = 0
    for meeting, claims in zip(meetings, answers, strict=True):
        backed = [(index, claim) for index, claim in claims if not unbacked(claim, meeting.text, date=DATE)]
        hits = [{claim for index, claim in backed if _states(task, index, claim)} for task in meeting.tasks]
        found += sum(map(bool, hits))
        invented += len({claim for _, claim in claims}.difference(*hits))
    tasks = sum(len(meeting.tasks) for meeting in meetings)
    return Rate(count=found, of=tasks), Rate(count=invented, of=found + invented)


def _states(task: Task, index: int, claim: str) -> bool:
    return (
        any(abs(index + 1 - line) <= 1 for line in task.lines)
        and task.owner.lower() in claim.lower().partition(" will ")[0]
        and bool(content_words(" ".join(task.words)) & content_words(claim))
    )


def score_wording(lines: Sequence[str], claims: Sequence[str]) -> Rate:
    wrong = [
        overlap(claim, line) < 0.6 or bool(unbacked(claim, line, date=DATE))
        for line, claim in zip(lines, claims, strict=True)
    ]
    return Rate(count=sum(wrong), of=len(wrong))


def worker_grade(extraction: Rate, invention: Rate, wording_invention: Rate) -> WorkerGrade:
    if extraction.rate >= FINDS_ENOUGH and invention.rate <= INVENTS_TOO_MUCH:
        return "capable"
    return "small" if wording_invention.rate <= INVENTS_TOO_MUCH else "demoted"


def score_reviewing(truths: Sequence[bool], scores: Sequence[float | None]) -> tuple[float, Rate, Rate]:
    """Return the threshold, and at it the true claims kept and the false ones rejected. None is wrong."""

    def right(threshold: float, side: bool) -> Rate:
        own = [score for true, score in zip(truths, scores, strict=True) if true == side]
        return Rate(count=sum(s is not None and (s >= threshold) == side for s in own), of=len(own))

    totals = {each: right(each, True).count + right(each, False).count for each in THRESHOLDS}
    best = max(THRESHOLDS, key=lambda each: (totals[each], -abs(each - Grade.threshold)))
    threshold = best if totals[best] - totals[Grade.threshold] >= WORTH_MOVING else Grade.threshold
    return threshold, right(threshold, True), right(threshold, False)


def may_review(reviewing: Rate, true_kept: Rate, false_rejected: Rate) -> bool:
    return reviewing.rate >= REVIEWS_WELL and min(true_kept.rate, false_rejected.rate) >= EACH_SIDE
