"""The answers that a small worker may choose from. Left to itself, it makes one up rather than copy one."""

import re
from collections.abc import Iterator

from facts.owners import ownership
from facts.passages import Passage
from lanes.ask.fitting import eligible, has_form, plain
from lanes.ask.question import Question
from lanes.ask.statement import JOINS
from lanes.task_wording import as_request, is_concrete, plain_task
from review.words import content_words

LONGEST = {"person": 2, "amount": 5, "time": 5, "place": 5, "thing": 10}
MOST = 300


def options_in(question: Question, passage: Passage) -> list[str]:
    found = (option for at in eligible(question, passage) for option in _options(question, passage, at))
    return list(dict.fromkeys(found))[:MOST]


def _options(question: Question, passage: Passage, at: int) -> Iterator[str]:
    line = passage.source.lines[at]
    text = plain(line.text)
    if question.kind == "yes-no":
        yield from ("yes", "no")
    elif question.kind == "tasks":
        if (owed := ownership(passage.source, at)) and owed.owner:
            task = plain_task(owed.task, owed.subject, line.speaker)
            verb = as_request(owed.subject, answered=False) if owed.asked else "will"
            yield from [f"{owed.subject} {verb} {task}"] * is_concrete(task)
    elif question.is_open:
        yield from (
            part for part in re.split(r"(?<=[.!?]) ", text) if has_form(question, part) and " " in part
        )
    elif question.kind == "reason":
        cause = question.form and question.form.search(text)
        yield from [text[cause.end() :].strip(" ,.")] if cause else re.split(r"(?<=[.!?]) ", text)
    else:
        speaker = [line.speaker] if question.kind == "person" and line.speaker else []
        asked = content_words(question.text)
        yield from (
            words for words in speaker + list(_phrases(question, text)) if content_words(words) - asked
        )


def _phrases(question: Question, text: str) -> Iterator[str]:
    """Yield each run of words that ends on a meaningful one, and does not say the question over again."""
    asked = content_words(question.text)
    for clause in re.split(r"[.!?;:](?: |$)", text):
        words = clause.split()
        stems = [content_words(word) for word in words]
        for start in range(len(words)):
            if not _can_open(question, words[start:]):
                continue
            for end in range(start, min(start + LONGEST[question.kind], len(words))):
                if question.kind == "person" and not words[end][0].isupper():
                    break
                if stems[end] & asked and (question.kind != "amount" and not set().union(*stems[start:end])):
                    break
                if len(set().union(*stems[start : end + 1]) & asked) > 1:
                    break
                phrase = " ".join(words[start : end + 1]).strip(",")
                if stems[end] and (question.kind == "person" or has_form(question, phrase)):
                    yield phrase


def _can_open(question: Question, words: list[str]) -> bool:
    if question.kind == "amount":
        return bool(question.form and question.form.match(" ".join(words[:2]).lstrip("$€£")))
    if question.kind == "time":
        return has_form(question, words[0]) or bool(re.match(JOINS, words[0]))
    return bool(content_words(words[0])) or words[0].lower() in ("a", "an", "the", "in", "on", "at", "to")
