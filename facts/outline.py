"""Where a line stands in a note: under which heading, lead-in and list items."""

import re
from collections.abc import Sequence

from core.text.markdown_syntax import BULLET, HEADING
from facts.source import Line, Source, once_a_source

LIST_ITEM = re.compile(rf"(?P<indent>[ \t]*){BULLET}[ \t]+")
# A paragraph that only introduces what follows: "Next steps:", "**Dana**".
_LEAD_IN = re.compile(r".{1,80}[:：][*_]{0,2}|(\*\*|__).{1,80}\1")
_TABLE_ROW = re.compile(r"\s*\|")


def as_written(line: Line) -> str:
    """Return the row as the file has it. A label may start with rows of its own, which are left out."""
    return line.label.rpartition("\n")[2] + line.text


def is_heading(line: Line) -> bool:
    return bool(HEADING.match(as_written(line)))


def is_table_row(line: Line) -> bool:
    return bool(_TABLE_ROW.match(as_written(line)))


@once_a_source
def parents(source: Source) -> list[tuple[int, ...]]:
    """Return for each line the indexes of those it stands under, outermost first."""
    if source.kind != "note":
        return [()] * len(source.lines)
    found: list[tuple[int, ...]] = []
    heading: tuple[int, ...] = ()
    lead_in: tuple[int, ...] = ()
    # The open list items, each with its indent.
    items: list[tuple[int, int]] = []
    for index, line in enumerate(source.lines):
        before = source.lines[index - 1] if index else None
        if before and before.number == line.number:
            found.append(found[-1])
            continue
        row = as_written(line).expandtabs(4)
        indent = len(row) - len(row.lstrip())
        if is_heading(line):
            found.append(())
            heading, lead_in, items = (index,), (), []
            continue
        is_item = LIST_ITEM.match(row)
        follows_directly = before is not None and before.number == line.number - 1
        if is_item or not (follows_directly and items and indent):
            items = [(each, at) for each, at in items if each < indent]
        if is_table_row(line):
            is_first_row = not (before and follows_directly and is_table_row(before))
            found.append(heading if is_first_row else heading + lead_in)
            lead_in = (index,) if is_first_row else lead_in
            continue
        is_paragraph = not is_item and not items
        introduces = is_paragraph and _LEAD_IN.fullmatch(row.strip())
        if introduces or (is_paragraph and lead_in and not follows_directly and lead_in[0] != index - 1):
            lead_in = ()
        found.append(heading + lead_in + tuple(at for _, at in items))
        if introduces:
            lead_in = (index,)
        if is_item:
            items.append((indent, index))
    return found


def continues(lines: Sequence[Line], index: int) -> bool:
    """Whether a note's line is only the rest of the one above, which was wrapped to fit a margin."""
    if not 0 < index < len(lines):
        return False
    line, before = lines[index], lines[index - 1]
    if line.number != before.number + 1 or line.speaker or is_heading(line) or is_heading(before):
        return False
    row, above = as_written(line), as_written(before).rstrip()
    was_full = len(above) + len(row.split()[0]) >= 55 and len(above) <= 100
    starts_anew = LIST_ITEM.match(row) or is_table_row(line) or row.lstrip().startswith(("☐", "☑", "☒"))
    return was_full and not (starts_anew or above.endswith((".", "!", "?", ":")))
