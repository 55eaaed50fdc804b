"""Writes the decisions into one note in the vault."""

from itertools import groupby

from core.config import Config
from core.run import Run
from core.text.markdown import frontmatter, inline, source_link
from core.text.phrases import shorten
from core.vault import Edited, numbered
from review import decisions
from review.decisions import Decision
from review.queue.history import Citation

QUOTE_WIDTH = 300


def write_log(run: Run) -> None:
    decisions.record(run.db, run.config)
    log = decisions.logged(run.db)
    if not log:
        return
    text, edited = _note(run.config, log), None
    for path in numbered(run.config.home / "Decisions.md"):
        try:
            changed = run.vault.write(path, text)
        except Edited:
            edited = path
            continue
        if edited and changed:
            run.note_edited(edited, path)
        return


def _note(config: Config, log: list[Decision]) -> str:
    blocks = ["# Decisions"]
    newest_first = sorted(log, key=lambda decision: decision.day, reverse=True)
    for day, of_the_day in groupby(newest_first, key=lambda decision: decision.day):
        blocks += [f"## {day}", "\n".join(_entry(config, decision) for decision in of_the_day)]
    return frontmatter({"type": "decisions"}) + "\n\n".join(blocks) + "\n"


def _entry(config: Config, decision: Decision) -> str:
    claim, first, later = inline(decision.claim), decision.citations[0], decision.replaced_by
    rows = [f"~~{claim}~~" if later else f"**{claim}**"]
    rows.append(f"“{inline(shorten(first.quote, QUOTE_WIDTH))}” — {_origin(config, first)}")
    rows += [
        f"Said again on {each.day}: {_origin(config, each.citations[0])}" for each in decision.said_again
    ]
    if later:
        rows.append(f"Replaced by the decision of [[#{later.day}]]: {inline(later.claim)}")
    return "- " + "\n    - ".join(rows)


def _origin(config: Config, citation: Citation) -> str:
    parts = [
        citation.speaker and inline(citation.speaker),
        citation.path and source_link(config.vault, citation.path),
        citation.lines and f"line {citation.lines[0]}",
    ]
    return ", ".join(str(part) for part in parts if part)
