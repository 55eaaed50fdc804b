"""The tasks that a note's own structure gives: checkboxes, their fields, action tables and action lists."""

import re
from dataclasses import dataclass, replace

from facts.meetings import meeting_of
from facts.names import same_person
from facts.outline import LIST_ITEM, as_written, continues, is_table_row, parents
from facts.ranking import without_urls
from facts.source import Source, once_a_source
from facts.task_fields import OWNER_NAMES, fields_in, values_of, without

# Characters. Structure is not looked for in the rest of a longer row.
LONGEST_ROW = 4000

# Obsidian Tasks takes any other mark, such as "/" or "!", for work that is still open.
_BOX = re.compile(r"\\?\[(?P<mark>[^\]\\])\\?\]\s+(?=\S)|(?P<glyph>[☐☑☒])\s*")
_CLOSED_MARKS = "xX-☑☒"
# Struck out, or with a tick before or after its words: "ACTION: ✅ Send the minutes".
_STRUCK_OUT = re.compile(r"~~[^~]+~~\W*|(?:\w{1,12}: )?[✅✔✓].*|.*[✅✔✓]\ufe0f?(?: ?\d{4}-\d\d-\d\d)?\s*")
_HANDLES = r"@\w[\w.-]*\w(?:,?\s?(?:[&/+]|and)?\s?@\w[\w.-]*\w){0,9}"
_OWNER_AT_AN_END = re.compile(
    rf"""(?x)
      # From Google Meet: [Ines Falk] Send … One word in brackets is a tag, as in [Draft].
      ^\\?\[(?P<bracketed>[^\W\d][^\[\]\\ ]{{0,29}}\ [^\[\]\\]{{1,59}})\\?\](?![(\[\]]):?\s+
    | ^(?P<leading>{_HANDLES})\s*[:–-]\s+             # @ines: send …
    | \s(?:\(|[–-]\s)(?P<trailing>{_HANDLES})\)?$     # Send … (@ines)
    """
)
# The titles that meeting apps and templates give these parts, in the languages whose dates are read.
_ACTION_LIST = re.compile(
    r"(?i)(?:new |open |suggested )?(?:action(?: item| point)?s?|next steps?|to[- ]?dos?|follow[- ]ups?"
    r"|aufgaben|nächste schritte|prochaines étapes|próximos pasos|próximos passos|actiepunten|prossimi passi"
    r"|zadania|задачи|待办(?:事项)?|行动项|アクションアイテム)"
)
_COLUMNS = {
    "owner": OWNER_NAMES,
    "due": r"due(?: date| by)?|deadline|(?:by )?when|by|bis|wann|termin|frist|échéance|fecha|截止\w*|期限",
    "status": r"status|state|done|statut|estado|状态",
    "task": r"tasks?|actions?(?: items?)?|to[- ]?dos?|what|next steps?|aufgabe|was|tâche|tarea|任务|タスク",
}
_CLOSED_STATUS = re.compile(
    r"(?i)done|closed|complete[d]?|cancell?ed|dropped|erledigt|fait|hecho|已?完成|完了|[✅✔☑]\ufe0f?"
)
_CANCELLED_STATUS = re.compile(r"(?i)cancell?ed|dropped")
_EMPHASIS = re.compile(r"\*\*|__|\[\[(?:[^\[\]|]{0,200}\|)?|\]\]")


@dataclass(frozen=True)
class Marked:
    """A line that structure says something about."""

    # Without its bullet, box and fields.
    text: str
    # A checkbox or a row of an action table is a task whatever it says. An item of an action list may be.
    is_task: bool = False
    closed: bool = False
    owner: str = ""
    deadline: str = ""
    # Closed without being done.
    cancelled: bool = False


@once_a_source
def marked_lines(source: Source) -> dict[int, Marked]:
    """Return what structure says, by the index of the line's first piece."""
    found = {}
    for index, line in enumerate(source.lines):
        if source.kind == "code" or (index and source.lines[index - 1].number == line.number):
            continue
        marked = _table_row(source, index) if is_table_row(line) else _list_item(source, index)
        if marked and marked.text:
            found[index] = marked
    return found


def is_name(text: str) -> bool:
    """Whether the text has the shape of a name and nothing else, as in a list of who came."""
    words = text.split()
    return 0 < len(words) <= 3 and all(
        re.fullmatch(r"@[\w.-]+|[^\W\d][\w.'’-]*", word) and (word[0] == "@" or word[0].isupper())
        for word in words
    )


def plain(row: str) -> str:
    """Return a row without its bullet, heading marks, emphasis and closing colon."""
    item = LIST_ITEM.match(row)
    return _EMPHASIS.sub("", without_urls(row[item.end() :] if item else row)).strip(" \t#*_:：")


def _whole_row(source: Source, index: int) -> str:
    """Join a row's pieces, and the rows that it was wrapped onto."""
    lines, row = source.lines, as_written(source.lines[index])
    while (
        len(row) < LONGEST_ROW
        and index + 1 < len(lines)
        and (lines[index + 1].number == lines[index].number or continues(lines, index + 1))
    ):
        index += 1
        row += f" {lines[index].text.strip()}"
    return row


def _list_item(source: Source, index: int) -> Marked | None:
    row = as_written(source.lines[index])
    item = LIST_ITEM.match(row)
    if not (item or row.lstrip().startswith(("☐", "☑", "☒", "~~"))):
        return None
    row = _whole_row(source, index)
    text = row[item.end() :] if item else row.strip()
    box = _BOX.match(text)
    if box and not (item or box["glyph"]):
        box = None
    above = [plain(as_written(source.lines[at])) for at in parents(source)[index]]
    titles = [at for at, title in enumerate(above) if _ACTION_LIST.fullmatch(title)]
    text = text[box.end() :] if box else text
    closed = bool(_STRUCK_OUT.fullmatch(text)) or bool(box and (box["mark"] or box["glyph"]) in _CLOSED_MARKS)
    if not (box or closed or (item and titles)):
        return None
    marked = _with_fields(
        Marked(text, is_task=bool(box), closed=closed, cancelled=bool(box and box["mark"] == "-"))
    )
    if is_name(marked.text.rstrip(":")) and not (marked.owner or marked.deadline):
        return None
    # Under "Action items", a name with a list below it is the owner of that list.
    if not marked.owner and titles and titles[-1] == len(above) - 2 and is_name(above[-1]):
        if above[-1].startswith("@") or any(same_person(above[-1], each) for each in _people(source)):
            return replace(marked, owner=above[-1], is_task=True)
        # "Website" has the shape of a name too, so this owner needs a reviewer, which a box does not get.
        return marked if box else replace(marked, owner=above[-1])
    return marked


@once_a_source
def _people(source: Source) -> list[str]:
    meeting = meeting_of(source)
    return meeting.people if meeting else []


def _with_fields(marked: Marked) -> Marked:
    found = fields_in(marked.text)
    fields, text = values_of(found), without(marked.text, found)
    owner = fields.get("owner", "")
    if not owner and (named := _OWNER_AT_AN_END.search(text)):
        owner = named["bracketed"] or named["leading"] or named["trailing"]
        text = text[: named.start()] + text[named.end() :]
    return replace(
        marked,
        text=" ".join(plain(text).split()),
        owner=plain(owner),
        deadline=plain(fields.get("due", "")),
    )


def _cells(row: str) -> list[str]:
    return [plain(cell.strip()) for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))]


def _table_row(source: Source, index: int) -> Marked | None:
    above = parents(source)[index]
    if not above or not is_table_row(source.lines[above[-1]]):
        return None
    cells: dict[str, str] = {}
    for title, cell in zip(
        _cells(_whole_row(source, above[-1])), _cells(_whole_row(source, index)), strict=False
    ):
        for name, titles in _COLUMNS.items():
            if re.fullmatch(titles, title, re.IGNORECASE):
                cells.setdefault(name, cell if re.search(r"[^\s:–—-]", cell) else "")
    if not ("task" in cells and {"owner", "due"} & cells.keys()):
        return None
    closed = bool(_CLOSED_STATUS.fullmatch(cells.get("status", "")) or _STRUCK_OUT.fullmatch(cells["task"]))
    cancelled = bool(_CANCELLED_STATUS.fullmatch(cells.get("status", "")))
    return Marked(cells["task"], True, closed, cells.get("owner", ""), cells.get("due", ""), cancelled)
