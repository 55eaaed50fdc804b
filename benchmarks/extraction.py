"""Action items from the same sources with the same served model: nightlanes, LangExtract, one prompt."""

from collections.abc import Sequence
from importlib.resources import files

import yaml
from rapidfuzz import fuzz

from benchmarks import cost, labelled, peers, scoring
from benchmarks.labelled import Document
from benchmarks.meter import metered
from benchmarks.settings import Broken, Row, Settings
from benchmarks.tables import grouped, table
from benchmarks.tasks import home_with, read_and_review
from core.text.phrases import count

DEFAULT_CHUNK = 1000
# Without a limit a model may repeat itself until the context is full. One prompt has a whole list to write.
CHUNK_TOKENS, LIST_TOKENS = 600, 1500
# How alike a retyped quote and the text must be for the quote to have a place, out of 100.
NEAR_ENOUGH = 80
NOWHERE = [-9, -9]


def measure(settings: Settings) -> list[Row]:
    rows = []
    chunks = settings.by_size([8000], [4000], [2000, 4000, 8000, 16_000])
    for name, documents in labelled.sets(settings).items():
        chosen = documents if settings.first else documents[: settings.by_size(1, 2, None)]
        turns = [
            _ours(settings, name, chosen),
            *(_langextract(settings, chosen, chunk) for chunk in (DEFAULT_CHUNK, *chunks)),
            _one_prompt(settings, chosen),
        ]
        words = sum(len(_text(document).split()) for document in chosen)
        rows += [{"set": name, "sources": len(chosen), "words": words, **turn} for turn in turns]
    return rows


def _ours(settings: Settings, name: str, chosen: Sequence[Document]) -> Row:
    with metered(settings) as meter:
        config = cost.served(meter.url, settings.model)
        home = home_with(settings.scratch / name, "action-items", chosen, **config)
        spent = read_and_review(home, "action-items")
    if spent["held"]:
        raise Broken(f"nightlanes did not finish: {spent['held'][0]}")
    scored = scoring.score(settings, home.reports(), chosen)
    return {"name": "nightlanes", **spent, **meter.figures(), **cost.judge_figures(home), **scored}


def _langextract(settings: Settings, chosen: Sequence[Document], chunk: int) -> Row:
    name = "LangExtract, " + ("defaults" if chunk == DEFAULT_CHUNK else f"chunks of {chunk:,}")
    spent, found = _run_peer(settings, chosen, "run_langextract", CHUNK_TOKENS, chunk)
    for document in chosen:
        # Its guide says to drop what it could not align with the text.
        found[document.name] = [
            each | {"lines": lines_of(_text(document), *each["characters"])}
            for each in found[document.name]
            if each["characters"]
        ]
    return {"name": name, **spent, **scoring.score(settings, [as_report(found)], chosen)}


def _one_prompt(settings: Settings, chosen: Sequence[Document]) -> Row:
    spent, found = _run_peer(settings, chosen, "run_one_prompt", LIST_TOKENS)
    for document in chosen:
        for each in found[document.name]:
            each["lines"] = place_of(each["quote"], _text(document))
    return {"name": "One prompt", **spent, **scoring.score(settings, [as_report(found)], chosen)}


def _run_peer(
    settings: Settings, chosen: Sequence[Document], script: str, *options: int
) -> tuple[Row, dict[str, list[Row]]]:
    """Return what it spent, and its items by source. It gets our own lane's description of the task."""
    task = yaml.safe_load((files("lanes.action_items") / "lane.yaml").read_bytes())["find"].strip()
    paths = [document.path for document in chosen]
    with metered(settings) as meter:
        command = peers.script(script, meter.url, settings.model, *options, task, *paths)
        done = peers.run(command, settings.scratch)
    return done.figures() | meter.figures(), done.printed


def _text(document: Document) -> str:
    return document.path.read_text(encoding="utf-8")


def place_of(quote: str, text: str) -> list[int]:
    """Return the lines most like a retyped quote. One that is nowhere gets a place that no label is near."""
    near = fuzz.partial_ratio_alignment(quote.lower(), text.lower(), score_cutoff=NEAR_ENOUGH)
    return lines_of(text.lower(), near.dest_start, near.dest_end) if near else NOWHERE


def lines_of(text: str, start: int, end: int) -> list[int]:
    return [text.count("\n", 0, at) + 1 for at in (start, max(start, end - 1))]


def as_report(found: dict[str, list[Row]]) -> Row:
    """Return a peer's items as a report in which each is queued. The scorer reads the stem of a path."""
    findings = [
        {
            "claim": each["task"],
            "owner": each["owner"],
            "evidence": [{"source": name, "lines": each["lines"]}],
            "verdict": "KEEP",
            "item": str(number),
        }
        for name, items in found.items()
        for number, each in enumerate(items)
    ]
    return {"sources": [{"id": name, "path": f"{name}.txt"} for name in found], "findings": findings}


def tables(rows: list[Row]) -> str:
    parts = []
    for turns in grouped(rows, lambda row: row["set"]):
        first = turns[0]
        lines = [[row["name"], *scoring.cells(row), *cost.cells(row)] for row in turns]
        size = f"{count(first['sources'], 'source')}, {first['words']:,} words"
        parts.append(f"{first['set'].capitalize()}: {size}.")
        parts.append(table(["", *scoring.COLUMNS, *cost.COLUMNS], lines))
    return "\n\n".join(parts)
