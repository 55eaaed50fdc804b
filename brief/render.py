"""Words a brief as a subject, HTML, plain text and a vault note."""

import datetime as dt
import quopri
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from brief.sheet import Brief, Entry, Line, Status
from brief.watch import day_name
from core import obsidian
from core.config import Config
from core.text import markdown
from core.text.phrases import count, shorten
from review.queue import checklist

# Gmail clips a message's HTML near 102 kB, counted after encoding.
MAX_HTML_BYTES = 80_000
# Rows to a list, tried in turn until the HTML is small enough.
MAIL_ROWS = (15, 8, 4, 2)
NOTE_ROWS = 100


def subject(brief: Brief) -> str:
    if issues := brief.issues:
        more = f" (+{len(issues) - 1} more)" if len(issues) > 1 else ""
        top = shorten(_from_home(f"{issues[0].name}: {issues[0].text}"), 100).rstrip(".")
        return f"{brief.date} ATTENTION: {top}{more}"
    return f"{brief.date} ALL CLEAR: {tally(brief)}"


def tally(brief: Brief) -> str:
    found = brief.findings
    parts = [
        found.new and count(len(found.new), "new finding"),
        found.due and f"{len(found.due):,} due",
        found.waiting and f"{len(found.waiting):,} to approve",
    ]
    return ", ".join(part for part in parts if part) or "nothing new"


def html(brief: Brief, config: Config, note: Path | None) -> str:
    for rows in MAIL_ROWS:
        page = _render("brief.html", brief, config, note=note, rows=rows)
        if len(quopri.encodestring(page.encode())) <= MAX_HTML_BYTES:
            break
    return page


def text(brief: Brief, config: Config, note: Path | None) -> str:
    return _render("brief.txt", brief, config, note=note, rows=MAIL_ROWS[0])


def vault_note(brief: Brief, config: Config) -> str:
    properties = {"type": "brief", "date": brief.date, "status": brief.status, "issues": len(brief.issues)}
    return markdown.frontmatter(properties) + _render("brief.md", brief, config, rows=NOTE_ROWS)


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def _render(name: str, brief: Brief, config: Config, **values: Any) -> str:
    found = brief.findings
    calm = [line for line in brief.facts if not line.needs_attention]
    # A lane's own summary is from before the review, so its report speaks for it.
    reported = {f"lane {report.lane}" for report in found.reports}
    trend = [*brief.trend, brief.status]
    return template(name).render(
        brief=brief,
        found=found,
        subject=subject(brief),
        tally=tally(brief),
        issues=_grouped(brief.issues),
        resolved=_grouped(brief.resolved),
        quiet=not (brief.issues or found.new or found.due or found.waiting),
        steps=_grouped([line for line in calm if line.kind == "step" and line.name not in reported]),
        sheet=sorted((line for line in calm if line.kind != "step"), key=lambda line: line.level == "OK"),
        reviews=list(dict.fromkeys(report.review for report in found.reports if report.review)),
        trend=trend,
        nights=_nights(trend),
        queue=checklist.path(config),
        age=lambda line: _age(line, brief.date),
        about=lambda entry: _about(entry, brief.date),
        url=lambda path: _url(config.vault, Path(path)),
        short=lambda path: _short(config.vault, Path(path)),
        link=lambda path, label="": markdown.link(config.vault, Path(path), label),
        **values,
    )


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
    environment.filters |= {"md": markdown.inline, "shorten": shorten, "count": count, "day": day_name}
    environment.filters |= {"money": _money, "cited": _cited, "from_home": _from_home}
    return environment


def _grouped(lines: list[Line]) -> list[Line]:
    """Join the facts that say the same, such as every step of a night that never came."""
    groups: dict[tuple[str, str, dt.date | None], list[Line]] = {}
    for line in lines:
        groups.setdefault((line.level, line.text, line.since), []).append(line)
    return [
        group[0].model_copy(update={"name": ", ".join(line.name for line in group)})
        for group in groups.values()
    ]


def _nights(trend: list[Status | None]) -> str:
    told = len(trend) - trend.count(None)
    return f"{trend.count('ALL_CLEAR')} of {count(told, 'night')} all clear"


def _age(line: Line, today: dt.date) -> str:
    days = (today - (line.since or today)).days
    return f"open for {count(days, 'day')}" if days else "new"


def _about(entry: Entry, today: dt.date) -> str:
    if entry.due is None:
        return ""
    days = (entry.due - today).days
    if days < 0:
        return f"{count(-days, 'day')} overdue"
    return "due " + {0: "today", 1: "tomorrow"}.get(days, day_name(entry.due))


def _cited(entry: Entry) -> str:
    return shorten(", ".join(filter(None, [Path(entry.source or "").name, entry.place])), 120)


def _money(amount: float, currency: str) -> str:
    return f"under {currency}0.01" if 0 < amount < 0.005 else f"{currency}{amount:,.2f}"


def _from_home(text: str) -> str:
    return re.sub(rf"(?<![^\s(]){re.escape(str(Path.home()))}/", "~/", text)


def _short(vault: Path, path: Path) -> str:
    return shorten(_from_home(str(path.relative_to(vault) if path.is_relative_to(vault) else path)), 200)


def _url(vault: Path, path: Path) -> str:
    in_obsidian = obsidian.address(vault, path) if path.suffix == ".md" else None
    return in_obsidian or path.absolute().as_uri()
