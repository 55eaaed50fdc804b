"""Measure `ask` on the questions in questions.yaml, and its retrieval from a large vault."""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks import vaults
from benchmarks.home import Home
from benchmarks.settings import DATA, Row, Settings
from benchmarks.tables import targets
from benchmarks.timing import median
from cli import sample_home
from cli.steps import ask

QUESTIONS = Path(__file__).with_suffix(".yaml")
RECALL, SECONDS = 0.85, 1
TIMED_QUESTION = "When did we agree on the budget for the new project?"


def measure(settings: Settings) -> list[Row]:
    """Return a row for each question, asked of the builtin pair, and one for the large vault."""
    return [*asked(settings), retrieval(settings)]


def asked(settings: Settings) -> Iterator[Row]:
    homes = yaml.safe_load(QUESTIONS.read_bytes())["test" if settings.held_out else "tuning"]
    for name, questions in homes.items():
        root = settings.scratch / name
        if name == "demo":
            sample_home.build(root)
        else:
            Home(root, lanes={"action-items": {"sources": [str(settings.dataset("ami") / f"{name}?.txt")]}})
        for question in questions[: settings.by_size(1, None, None)]:
            # In this process, as importing torch anew would be most of the time.
            outcome = ask("ask", root / "nightlanes.yaml", [question["ask"]])
            yield {"home": name, "status": outcome.status, **question, **_scored(question, outcome.extra)}


def _scored(question: Row, given: Row) -> Row:
    """Keep no passage, so that saved results hold next to none of AMI's text."""
    found = any(_is_right(passage, question.get("at", {})) for passage in given.get("passages", [])[:5])
    sentences = [sentence["text"] for sentence in given.get("sentences", [])]
    right = [bool("says" in question and re.search(question["says"], text, re.I)) for text in sentences]
    return {"found": found, "sentences": sentences, "right": right}


def _is_right(passage: Row, places: dict[str, list[int]]) -> bool:
    if passage["kind"] == "fact":
        return any(passage["text"].startswith(name) for name in places)
    first, last = passage["lines"]
    return any(
        passage["path"].endswith(name) and first <= line <= last for name in places for line in places[name]
    )


def retrieval(settings: Settings) -> Row:
    """Time the whole command with no model listed, when it lists the passages and ends as held."""
    root, notes = settings.scratch / "large", settings.by_size(65, 6500, 6500)
    vaults.generate(root / "vault", notes)
    home = Home(root, models={})
    indexing = 0.0
    while "still to be indexed" in (first := home.run("ask", TIMED_QUESTION, codes=(75,))).output:
        indexing += first.seconds
    warm = median(lambda: home.run("ask", TIMED_QUESTION, codes=(75,)))
    passages = len(json.loads(warm.output)["passages"])
    return {"notes": notes, "indexing": indexing + first.seconds, "passages": passages, **warm.figures()}


def tables(rows: list[Row]) -> str:
    answerable = [row for row in rows if "at" in row]
    unanswerable = [row for row in rows if "ask" in row and "at" not in row]
    goals, lines = [], []
    if answerable:
        found = sum(row["found"] for row in answerable)
        asserted = sum(bool(row["sentences"]) for row in unanswerable)
        goals += [
            (
                f"Right passage in the top five for {RECALL:.0%}",
                f"{found} of {len(answerable)}",
                found >= RECALL * len(answerable),
            ),
            ("No unanswerable question answered", f"{asserted} of {len(unanswerable)}", not asserted),
        ]
        right = [row["right"] for row in answerable if row["right"]]
        lines += [
            f"Of {len(answerable)} answerable questions, {sum(map(all, right))} were answered rightly, "
            f"{sum(any(each) and not all(each) for each in right)} rightly with another sentence beside it, "
            f"{sum(not any(each) for each in right)} wrongly and {len(answerable) - len(right)} not at all. "
            f"{sum(row['status'] != 'ok' for row in answerable + unanswerable)} runs did not finish."
        ]
    for row in (row for row in rows if "notes" in row):
        figure = f"{row['seconds']:.2f} s ({row['cpu']:.2f} s of CPU)"
        goals.append((f"Retrieval from {row['notes']:,} notes under 1 s", figure, row["seconds"] < SECONDS))
        lines.append(f"Indexing those notes took {row['indexing']:.0f} s.")
    return "\n\n".join([targets(goals), *lines])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.questions", description=__doc__)
    parser.add_argument("only", nargs="?", choices=["answers", "retrieval"])
    parser.add_argument("--data", type=Path, default=DATA, metavar="DIR", help="the folder of public data")
    parser.add_argument(
        "--tuning", action="store_true", help="ask the tuning questions and not the test ones"
    )
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(options.data.resolve(), "standard", not options.tuning, None, None, Path(scratch))
        for row in asked(settings) if options.only != "retrieval" else ():
            print(
                f"{'found' if row['found'] else '':5}  {row['ask']}  {' '.join(row['sentences'])}", flush=True
            )
            rows.append(row)
        rows += [retrieval(settings)] if options.only != "answers" else []
    print(f"\n{tables(rows)}")


if __name__ == "__main__":
    main()
