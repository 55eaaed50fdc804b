"""Words a brief as a subject, HTML, plain text and a vault note."""

import quopri
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from brief.links import Links, from_home
from brief.page import day, needs
from brief.page.machine import machine, money
from brief.page.needs import Room
from brief.page.rows import Once, Part, cuttable, without
from brief.sheet import Brief
from brief.watch import day_name
from core.config import Config
from core.text import markdown
from core.text.phrases import count, shorten
from review.queue import checklist

MOST_WORDS = 450
# What the rows that are never cut may take, before those of "Needs you" get less room.
NEEDS_WORDS = 340
# Gmail clips a message's HTML near 102 kB, counted after encoding.
MAX_HTML_BYTES = 80_000
NOTE_ROWS = 1000


class Mail(NamedTuple):
    text: str
    html: str
    # How many rows did not fit.
    cut: int


def subject(brief: Brief) -> str:
    if issues := brief.issues:
        first = issues[0]
        others = needs.how_many(brief) - 1
        more = f" (+{others} more)" if others else ""
        top = first.text if first.entry else f"{first.name}: {first.text}"
        return f"{brief.date} ATTENTION: {shorten(from_home(top), 100).rstrip('.')}{more}"
    if waiting := brief.findings.waiting:
        return f"{brief.date} ALL CLEAR: to approve: {shorten(waiting[0].claim, 90).rstrip('.')}"
    return f"{brief.date} ALL CLEAR: {_tally(brief) or 'nothing new'}"


def html(brief: Brief, config: Config, note: Path | None) -> str:
    return _mail(brief, config, note).html


def text(brief: Brief, config: Config, note: Path | None) -> str:
    return _mail(brief, config, note).text


def fits_without_note(brief: Brief, config: Config) -> bool:
    return not _mail(brief, config, None).cut


def vault_note(brief: Brief, config: Config) -> str:
    properties = {"type": "brief", "date": brief.date, "status": brief.status, "issues": len(brief.issues)}
    parts = _parts(brief, needs.WHOLE, quotes=True)
    calm = [line for line in brief.facts if not line.needs_attention]
    # A lane's own summary is from before the review, so its report speaks for it.
    reported = {f"lane {report.lane}" for report in brief.findings.reports}
    return markdown.frontmatter(properties) + template("brief.md").render(
        **_values(brief, config),
        parts=without(parts, set(cuttable(parts)[NOTE_ROWS:])),
        steps=needs.joined([line for line in calm if line.kind == "step" and line.name not in reported]),
        sheet=sorted((line for line in calm if line.kind != "step"), key=lambda line: line.level == "OK"),
    )


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def _mail(brief: Brief, config: Config, note: Path | None) -> Mail:
    """Return the text and the HTML, with as many rows as fit."""
    values = _values(brief, config) | {"note": note}

    def worded(parts: list[Part], kept: int) -> Mail:
        cut = set(cuttable(parts)[kept:])
        shown = values | {"parts": without(parts, cut), "cut": len(cut)}
        return Mail(template("brief.txt").render(shown), template("brief.html").render(shown), len(cut))

    for room in needs.ROOMS:
        parts = _parts(brief, room, quotes=False)
        if _fits(worded(parts, 0), NEEDS_WORDS):
            break
    # A row has a word at least, so no more than that many can fit.
    most = min(len(cuttable(parts)), MOST_WORDS)
    whole = worded(parts, most)
    if _fits(whole, MOST_WORDS):
        return whole
    too_many = bisect_left(range(most), True, key=lambda kept: not _fits(worded(parts, kept), MOST_WORDS))
    return worded(parts, max(too_many - 1, 0))


def _fits(mail: Mail, words: int) -> bool:
    read = Markup(mail.html.partition("</head>")[2]).striptags()
    size = len(quopri.encodestring(mail.html.encode()))
    return max(len(mail.text.split()), len(read.split())) <= words and size <= MAX_HTML_BYTES


def _parts(brief: Brief, room: Room, *, quotes: bool) -> list[Part]:
    once = Once(brief.date, quotes=quotes)
    parts = [needs.needs_you(brief, once, room), day.today(brief, once), day.yesterday(brief, once)]
    return [part for part in (*parts, machine(brief)) if part.groups]


def _values(brief: Brief, config: Config) -> dict[str, Any]:
    waiting = len(brief.findings.waiting)
    headline = f"All clear, with {waiting:,} to approve" if waiting else "All clear"
    if brief.status == "ATTENTION":
        headline = f"{count(needs.how_many(brief), 'thing needs', 'things need')} you"
    tally = _tally(brief) or ("" if brief.issues or waiting else "nothing new")
    return {
        "brief": brief,
        "subject": subject(brief),
        "headline": headline,
        "tally": tally and f"{tally.capitalize()}.",
        "trend": [*brief.trend, brief.status],
        "queue": checklist.path(config),
        "links": Links(config.vault),
    }


def _tally(brief: Brief) -> str:
    found = brief.findings
    due = [entry for entry in found.due if not entry.theirs]
    late = [entry for entry in found.due if entry.theirs and entry.due and entry.due < brief.date]
    new = [entry for entry in found.due if entry.is_new] + found.new
    tasks = [entry for entry in new if entry.lane == day.TASK_LANE]
    parts = [
        brief.appointments and f"{count(len(brief.appointments), 'meeting')} today",
        due and f"{len(due):,} due",
        late and f"{len(late):,} late",
        found.looks and f"{count(len(found.looks), 'looks', 'look')} done",
        tasks and count(len(tasks), "new task"),
    ]
    others = [
        brief.meetings and f"{count(len(brief.meetings), 'meeting')} read",
        new and count(len(new), "new finding"),
        brief.articles and count(len(brief.articles), "article"),
        brief.repositories and f"{count(len(brief.repositories), 'repository', 'repositories')} changed",
        found.suggested and count(found.suggested, "suggestion"),
        found.not_queued and f"{count(sum(found.not_queued.values()), 'task')} not queued",
        brief.week and "weekly review",
    ]
    return ", ".join(part for part in parts if part) or ", ".join(part for part in others if part)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"md": markdown.inline, "count": count, "day": day_name, "money": money}
    return environment
