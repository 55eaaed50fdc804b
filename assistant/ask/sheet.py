"""Offers the facts that a question names: probes, the latest runs and the latest brief."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress

from assistant.ask.offer import Offer
from assistant.ask.result import Quote
from core import clock
from core.fact import PROBLEMS, Fact
from core.run import Run
from core.state import runs
from core.text.phrases import one_line, shorten
from facts.probes.shared import span
from facts.words import overlap

MOST_FACTS = 3
LONGEST_FACT = 400


def from_the_sheet(run: Run, question: str) -> list[Offer]:
    """Return the facts whose names share a word with the question, the closest first."""
    offers: dict[str, Offer] = {}
    for fact, origin in [*_probed(run, question), *_latest_runs(run), *_latest_brief(run)]:
        if overlap(fact.name, question):
            quote = Quote("fact", one_line(f"{fact.name}: {fact.text}"), f"{fact.level}, {origin}")
            shown = f"Status ({quote.location}) of {shorten(quote.text, LONGEST_FACT)}"
            offers.setdefault(fact.name.lower(), Offer(shown, quote, overlap(question, shown)))
    return sorted(offers.values(), key=lambda offer: -offer.coverage)[:MOST_FACTS]


def _probed(run: Run, question: str) -> Iterator[tuple[Fact, str]]:
    names = [probe.name for probe in run.config.probes if overlap(probe.name, question)]
    names.sort(key=lambda name: -overlap(name, question))
    if names:
        from facts.probes import run_probes

        for fact in run_probes(run.config, names[:MOST_FACTS]):
            yield fact, "probed just now"


def _latest_runs(run: Run) -> Iterator[tuple[Fact, str]]:
    for _, step, started, _, status, summary in runs.latest_of_each(run.db):
        when = f"{clock.local(started):%Y-%m-%d at %H:%M}, {span(max(time.time() - started, 0))} ago"
        text = f"last started on {when} ({status}). {summary}"
        yield Fact(step, "OK" if status == "ok" else "WARN", text), "from the run records"


def _latest_brief(run: Run) -> Iterator[tuple[Fact, str]]:
    for file in sorted((run.config.state / "outbox").glob("????-??-??.json"))[-1:]:
        with suppress(OSError, ValueError, KeyError):
            for line in json.loads(file.read_bytes())["facts"]:
                if line["kind"] == "probe" or line["level"] in PROBLEMS:
                    text = f"{line['text'].rstrip('.')} (as of {file.stem})"
                    yield Fact(line["name"], line["level"], text), f"from the brief of {file.stem}"
