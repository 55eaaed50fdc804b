"""An item as the queue note words it."""

import re

from core import clock
from core.config import Config
from core.text.markdown import inline, link, source_link
from core.text.phrases import count, shorten
from review.queue import CLOSED, Item
from review.queue.note import APPROVAL, MINE, SUGGESTED, THEIRS
from review.queue.task_line import Settings, TaskLine

LONGEST_QUOTE = 300
# A generated line under a task. One that the person has added to is theirs.
REMARK = re.compile(
    r"\s+[-*+] (?:Said: “.*” \(.*\d\)|Looks (?:done|dropped): “.*” \(.*\d\)\. \w+ it if so\.)\s*"
)


def part_for(item: Item, config: Config) -> str:
    if item.doubt:
        return SUGGESTED
    if item.flag and not item.approved:
        return APPROVAL
    return THEIRS if item.is_theirs(config) else MINE


def text_of(item: Item, config: Config, settings: Settings) -> str:
    text = inline(item.claim)
    if item.owner and item.owner not in item.claim:
        text = f"{inline(item.owner)}: {text}"
    if item.detail:
        text += f" · {inline(item.detail)}"
    if item.flag:
        text += f" *{item.flag}*"
    if item.box:
        return f"{text} (☐ in {source_link(config.vault, item.box)})"
    links = [source_link(config.vault, item.path)] if item.path else []
    links.append(link(config.vault, item.report, "report"))
    text += f" ({', '.join(links)})"
    return f"{text} {settings.global_filter}" if settings.global_filter and not item.doubt else text


def line_of(item: Item, config: Config, settings: Settings) -> TaskLine:
    # A second checkbox would show the task twice in every query.
    line = TaskLine("- ", None if item.box else " ", text_of(item, config, settings), settings)
    return line.with_field("id", item.id)


def remark_of(item: Item, config: Config) -> str | None:
    if item.state in CLOSED:
        return None
    if item.state == "suggested":
        due = f", due {item.due}" if item.due else ""
        return f"- Said: {_quoted(item.quote or item.claim)} ({_by(item.speaker)}{item.source_date}{due})"
    if item.looks and (said := item.looks_because):
        where = f"{source_link(config.vault, said.path)}, " if said.path else ""
        ask = "Tick" if item.looks == "done" else "Cancel"
        cited = f"{_quoted(said.quote)} ({_by(said.speaker)}{where}{said.date})"
        return f"- Looks {item.looks}: {cited}. {ask} it if so."
    return None


def age_of(item: Item) -> str:
    days = (clock.today() - item.source_date).days
    if days <= 0:
        return "today"
    return count(days, "day") if days < 14 else f"{days // 7} weeks"


def _quoted(quote: str) -> str:
    return f"“{inline(shorten(quote, LONGEST_QUOTE))}”"


def _by(speaker: str | None) -> str:
    return f"{inline(speaker)}, " if speaker else ""
