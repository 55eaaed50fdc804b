"""The answers that a small worker may choose from. Left to itself, it makes one up rather than copy one."""

import re
from collections.abc import Iterator

from facts.owners import ownership
from facts.passages import Passage
from facts.people import people
from facts.scout_features import word_classes
from facts.source import Line
from facts.words import content_words
from lanes.ask.fitting import eligible, has_form, plain
from lanes.ask.question import NUMBER, Question
from lanes.ask.statement import JOINS
from lanes.task_wording import is_concrete, modal, plain_task

LONGEST = {"amount": 5, "time": 5, "place": 5, "thing": 10}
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
            verb = modal(owed, owed.subject, unanswered=True)
            yield from [f"{owed.subject} {verb} {task}"] * is_concrete(task)
    elif question.is_open:
        yield from (
            part for part in re.split(r"(?<=[.!?]) ", text) if has_form(question, part) and " " in part
        )
    elif question.kind == "reason":
        yield from _reasons(question, text)
    else:
        phrases = _names(line) if question.kind == "person" else _phrases(question, text)
        yield from (phrase for phrase in phrases if question.new_words(phrase))


def _reasons(question: Question, text: str) -> list[str]:
    if cause := question.form and question.form.search(text):
        return [text[cause.end() :].strip(" ,.")]
    return [text.partition(", so ")[0]] if ", so " in text else re.split(r"(?<=[.!?]) ", text)


def _names(line: Line) -> list[str]:
    known = people((line.speaker,) if line.speaker else ())
    named = map(known.resolve, re.findall(known.pattern, line.label + plain(line.text)))
    return [line.speaker, *(person.called for person in named if person)]


def _phrases(question: Question, text: str) -> Iterator[str]:
    """Yield each run of words that ends on a meaningful one, and does not say the question over again."""
    asked = content_words(question.text)
    for clause in re.split(r"[.!?;:](?: |$)|, (?=so |but |and the)" + "|, " * bool(question.form), text):
        words = clause.split()
        stems = [content_words(word) for word in words]
        # "Five euros" is no part of "twenty five euros".
        numbers = [bool(re.match(NUMBER, word, re.IGNORECASE)) for word in words] + [False]
        for start in range(len(words)):
            if (numbers[start - 1] and numbers[start]) or not _can_open(question, words[start:]):
                continue
            for end in range(start, min(start + LONGEST[question.kind], len(words))):
                held = set().union(*stems[start : end + 1])
                if len(held & asked) > 1 or (held and held <= asked):
                    break
                phrase = " ".join(words[start : end + 1]).strip(",")
                if stems[end] and not (numbers[end] and numbers[end + 1]) and has_form(question, phrase):
                    yield phrase


def _can_open(question: Question, words: list[str]) -> bool:
    if question.kind == "amount":
        return bool(question.form and question.form.match(" ".join(words[:2]).lstrip("$€£")))
    if question.kind == "time":
        return has_form(question, words[0]) or bool(re.match(JOINS, words[0]))
    if question.kind == "place":
        return word_classes().get(words[0]) == "i" or words[0] in ("to", "under") or words[0].istitle()
    # An entailment model keeps a statement that is garbled with the source's own words.
    is_verb = word_classes().get(words[0]) in ("V", "v", "s") and words[1:2] and not content_words(words[1])
    if is_verb and not re.search(r"(?i)^how|^\w+ \w+ .*\b(?:do|doing)\b|happen", question.text):
        return False
    return bool(content_words(words[0])) or words[0].lower() in ("a", "an", "the", "in", "on", "at", "to")
