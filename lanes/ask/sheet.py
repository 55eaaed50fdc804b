"""Answers from the fact sheet: probes, the latest runs and the latest brief. No model has a part."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress

from core import clock
from core.fact import Fact
from core.run import Run
from facts.probes.reading import span
from facts.words import content_words
from lanes.ask.question import Question
from lanes.ask.result import Quote, Sentence

# All that a fact can tell. A question with any other word wants something else.
_RUNNING = "run ran finish finished succeed successful fail failed complete completed"
_MEASURED = "old age ago big large size free full space left used usage high"
_STATE = content_words(
    f"{_RUNNING} {_MEASURED} latest recent recently newest last night today now currently current "
    "status state work fine good healthy health wrong problem down online reachable go went happen made "
    "job step lane"
)


def from_the_sheet(run: Run, question: Question) -> tuple[list[Sentence], list[Quote]]:
    """Return the facts that answer the question, and those that only bear on it."""
    asked = {term.stem for term in question.terms}
    answers, near = [], []
    for fact, location in _facts(run, question, asked - _STATE):
        quote = Quote("fact", f"{fact.name}: {fact.text}", f"{fact.level}, {location}")
        if asked - _STATE <= content_words(quote.text) and _fits(question, fact):
            answers.append(Sentence(f"{quote.text.rstrip('.')}.", quote))
        else:
            near.append(quote)
    return answers, near


def _facts(run: Run, question: Question, subject: set[str]) -> Iterator[tuple[Fact, str]]:
    """Yield the facts whose names share a word with the subject, each with where it is from."""
    seen = set()
    probes = [probe.name for probe in run.config.probes if subject and subject <= content_words(probe.name)]
    if probes:
        from facts.probes import run_probes

        for fact in run_probes(run.config, probes):
            seen.add(fact.name.lower())
            yield fact, "probed just now"
    # "Review", "brief" and "garden" are everyday words too.
    if re.search(rf"(?i)\b(?:{_RUNNING.replace(' ', '|')})\b", question.text):
        for fact in _latest_runs(run):
            if subject & content_words(fact.name):
                seen.add(fact.name.lower())
                yield fact, "from the run records"
    for file in sorted((run.config.state / "outbox").glob("????-??-??.json"))[-1:]:
        with suppress(OSError, ValueError, KeyError):
            for line in json.loads(file.read_bytes())["facts"]:
                told = line["kind"] == "probe" or line["level"] not in ("OK", "INFO")
                if told and subject & content_words(line["name"]) and line["name"].lower() not in seen:
                    text = f"{line['text'].rstrip('.')} (as of {file.stem})"
                    yield Fact(line["name"], line["level"], text), f"from the brief of {file.stem}"


def _latest_runs(run: Run) -> Iterator[Fact]:
    query = "SELECT step, max(started), status, summary FROM runs WHERE NOT one_off GROUP BY step"
    for step, started, status, summary in run.db.execute(query).fetchall():
        when = f"{clock.local(started):%Y-%m-%d at %H:%M}, {span(max(time.time() - started, 0))} ago"
        yield Fact(step, "OK" if status == "ok" else "WARN", f"last started on {when} ({status}). {summary}")


def _fits(question: Question, fact: Fact) -> bool:
    """Whether the fact is the kind of thing that was asked for. It knows nothing of people or plans."""
    asked = question.text.lower()
    if re.search(r"\b(?:will|should|next|does .* run$|how (?:long(?! ago)|often|many))", asked):
        return False
    match question.kind:
        case "time":
            past_failure = "fail" in asked and fact.level == "OK"
            past_success = "succe" in asked and "(ok)" not in fact.text and "last started" in fact.text
            return bool(re.search(r"\b(?:old|ago)\b", fact.text)) and not (past_failure or past_success)
        case "amount":
            return bool(re.search(r"\d", fact.text))
        case "reason":
            return fact.level != "OK"
        case "thing":
            return bool(re.search(r"^how (?:is|was|did)|\b(?:stat(?:us|e)|wrong|health|usage|load)\b", asked))
        case kind:
            return kind in ("yes-no", "topic")
