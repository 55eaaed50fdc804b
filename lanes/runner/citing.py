"""Makes a finding of a statement: chooses the lines to cite, and reads the owner and the deadline."""

import datetime as dt
import re
from collections.abc import Callable
from functools import cache

from core.report import Finding
from facts.dates import deadline
from facts.names import EVERYONE, same_person
from facts.outline import as_written
from facts.source import Source, once_a_source
from facts.words import content_words, overlap, words
from lanes.runner.job import Job
from lanes.runner.showing import sentence, window_text
from lanes.runner.statement import Statement
from review.filter import MIN_QUOTE_WORDS

MOST_SPANS = 4
# What models write where there is no owner, and where all are.
_NOBODY = {"", "nobody", "no one", "none", "someone", "somebody", "we", "null", "n/a", "tbd"}
_NOBODY |= {"unknown", "unassigned", "unspecified", "not specified"}
_ALL = {"everyone", "everybody", "all"}


def finding_of(job: Job, statement: Statement, made_by: list[str]) -> Finding:
    source = statement.source
    due, due_at = due_of(statement)
    evidence = [job.cite(source, span) for span in spans_of(statement, due_at)]
    if statement.changed_in:
        later, index = statement.changed_in
        evidence = [*evidence[: MOST_SPANS - 1], job.cite(later, sentence(later, index))]
    return Finding(
        claim=_claim(statement.owner, with_topic(statement)),
        owner=statement.owner or None,
        due=due,
        evidence=evidence,
        verdict="DROP" if statement.dropped else "PENDING",
        reason=statement.dropped,
        detail=statement.remark or None,
        tentative=not statement.sure,
        carries_on=statement.carries_on,
        rank=statement.rank and round(statement.rank, 3),
        origin="code" if statement.by_code else "model",
        made_by=[] if statement.by_code else made_by,
    )


def with_topic(statement: Statement) -> str:
    """Return the words, and after them the topic where it says what they do not: "Merge it (tax form)"."""
    task, topic = statement.words.strip(), statement.topic.strip(" .")
    if not topic or overlap(topic, task) >= 0.5 or overlap(topic, statement.source.title) == 1:
        return task
    # The task stands without it, so a topic in words of the worker's own is left out rather than checked.
    if overlap(topic, window_text(statement.source, statement.window)) < 1:
        return task
    return f"{task.rstrip('.')} ({topic})"


def _claim(owner: str, task: str) -> str:
    # A box keeps its author's words, which may open with the owner already.
    names = [word for word in words(owner) if word != "and"]
    opening = [word for word in words(task) if word != "and"][: len(names)]
    return task if opening == names else f"{owner}: {task}"


def owner_named(said: str, source: Source, index: int) -> str:
    """Return the owners that a model gave for this line, with each speaker's name in full."""
    speakers = _speakers(source)
    if said in speakers:
        return said
    names = []
    for name in re.split(r",? and |\s*&\s*", said.strip(" *_[]()")):
        fitting = [speaker for speaker in speakers if same_person(name, speaker)]
        if name.lower() in ("i", "me") and not fitting:
            name = source.lines[index].speaker
        elif len(fitting) == 1 and set(words(name)) <= set(words(fitting[0])):
            name = fitting[0]
        if name.lower() not in _NOBODY:
            names.append(EVERYONE if name.lower() in _ALL else name)
    return " and ".join(dict.fromkeys(names))


@once_a_source
def _speakers(source: Source) -> set[str]:
    return {line.speaker for line in source.lines} - {""}


def said_at(source: Source, index: int) -> str:
    return " ".join(source.lines[at].text.strip() for at in sentence(source, index))


def is_on_its_line(statement: Statement) -> bool:
    """Whether the line itself says most of it, as against "I'll do that"."""
    return overlap(statement.words, said_at(statement.source, statement.index)) >= 0.5


def _nearest_first(statement: Statement) -> list[int]:
    return sorted(statement.window, key=lambda index: abs(index - statement.index))


def deadline_at(statement: Statement) -> int | None:
    """Return the line that has the deadline's words: a cited one, or else the nearest that was shown."""
    wanted = words(statement.deadline)
    if not wanted:
        return None
    shown = _nearest_first(statement)
    # A model may add or change the word that leads in, as with "by Friday" for "on Friday".
    for part in (wanted, wanted[1:]):
        for index in (statement.index, *statement.others, *shown):
            if part and f" {' '.join(part)} " in f" {' '.join(words(said_at(statement.source, index)))} ":
                return index
    return None


def due_of(statement: Statement) -> tuple[dt.date | None, int | None]:
    if statement.changed_in and statement.deadline:
        later, at = statement.changed_in
        if due := deadline(statement.deadline, later.date_of(later.lines[at]), said_at(later, at)):
            return due, None
    source, index = statement.source, deadline_at(statement)
    if index is None:
        return None, None
    due = deadline(statement.deadline, source.date_of(source.lines[index]), said_at(source, index))
    return due, index if due else None


def spans_of(statement: Statement, due_at: int | None = None) -> list[range]:
    """Return up to four spans: where it was said, its deadline, the worker's lines, owner and subject."""
    source = statement.source
    spans = [whole_line(source, statement.index) if statement.by_code else sentence(source, statement.index)]

    def cite(index: int | None) -> None:
        if index is not None and len(spans) < MOST_SPANS and not any(index in span for span in spans):
            spans.append(sentence(source, index))

    def cited() -> str:
        return " ".join(
            f"{source.lines[at].speaker} {source.lines[at].text}" for span in spans for at in span
        )

    cite(due_at)
    for index in statement.others:
        cite(index)
    shown = _nearest_first(statement)
    said = _words_by_line(source)
    owner = content_words(statement.owner)
    if owner and not owner & content_words(cited()):
        cite(next((index for index in shown if owner & said(index)), None))
    claimed = content_words(with_topic(statement))
    for _ in range(MOST_SPANS):
        lacking = claimed - content_words(cited())
        best = max(shown, key=lambda index: len(lacking & said(index)), default=None)
        # One word in common may be chance, unless the lines so far say next to nothing of the task.
        needed = 1 if len(lacking) * 2 >= len(claimed) else 2
        if best is not None and len(lacking & said(best)) >= needed:
            cite(best)
    if len(words(cited())) < MIN_QUOTE_WORDS + len(words(source.lines[statement.index].speaker)):
        cite(next((index for index in shown if index not in spans[0]), None))
    return spans


@once_a_source
def _words_by_line(source: Source) -> Callable[[int], set[str]]:
    """A capable worker's findings share one window, so each line is stemmed once for all of them."""

    @cache
    def said(index: int) -> set[str]:
        return content_words(f"{source.lines[index].speaker} {as_written(source.lines[index])}")

    return said


def whole_line(source: Source, index: int) -> range:
    span = sentence(source, index)
    stop = span.stop
    while stop < len(source.lines) and source.lines[stop].number == source.lines[stop - 1].number:
        stop += 1
    return range(span.start, stop)
