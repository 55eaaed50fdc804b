"""The tool that tells how things last stood. It reads the records, and runs no probe."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress

from assistant.tools import arguments
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Found, Quote, first_of
from core import clock
from core.fact import PROBLEMS, Fact
from core.state import runs
from core.text.phrases import one_line, shorten
from facts.probes.shared import span
from facts.words import overlap

LONGEST_FACT = 400


def check_status(corpus: Corpus, given: arguments.Status) -> Found:
    facts = [*_latest_runs(corpus), *_latest_brief(corpus)]
    if not facts:
        return Found([], gaps=["No step has run yet, so nothing is known."])
    entries = [
        entry_for(fact, origin, given.words)
        for fact, origin in sorted(facts, key=lambda pair: pair[0].level not in PROBLEMS)
        if not given.words or overlap(fact.name, given.words)
    ]
    return first_of(sorted(entries, key=lambda entry: -entry.coverage), given.limit)


def entry_for(fact: Fact, origin: str, asked: str) -> Entry:
    quote = Quote("fact", one_line(f"{fact.name}: {fact.text}"), f"{fact.level}, {origin}")
    shown = f"Status ({quote.location}) of {shorten(quote.text, LONGEST_FACT)}"
    return Entry(shown, quote, overlap(asked, shown))


def _latest_runs(corpus: Corpus) -> Iterator[tuple[Fact, str]]:
    for _, step, started, _, status, summary in runs.latest_of_each(corpus.db):
        when = f"{clock.local(started):%Y-%m-%d at %H:%M}, {span(max(time.time() - started, 0))} ago"
        text = f"last started on {when} ({status}). {summary}"
        yield Fact(step, "OK" if status == "ok" else "WARN", text), "from the run records"


def _latest_brief(corpus: Corpus) -> Iterator[tuple[Fact, str]]:
    for file in sorted((corpus.config.state / "outbox").glob("????-??-??.json"))[-1:]:
        with suppress(OSError, ValueError, KeyError):
            for line in json.loads(file.read_bytes())["facts"]:
                if line["kind"] == "probe" or line["level"] in PROBLEMS:
                    text = f"{line['text'].rstrip('.')} (as of {file.stem})"
                    yield Fact(line["name"], line["level"], text), f"from the brief of {file.stem}"
