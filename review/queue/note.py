"""The rows of the queue note: which revision they are, and the parts that they fall into."""

import re

from core.text import frontmatter
from core.text.markdown import frontmatter as properties
from facts.names import same_people
from facts.task_fields import fields_in
from review.queue.task_line import Settings, id_in, list_items, parse, unmarked

MINE, THEIRS, APPROVAL, SUGGESTED = "mine", "waiting on others", "waiting for approval", "suggested"
# In their order, each with what it is opened with.
PARTS = {
    MINE: [],
    THEIRS: [],
    APPROVAL: [
        "",
        "Destructive, public, credential and payment items. "
        "`nightlanes approve ID` only moves one onto the list.",
    ],
    SUGGESTED: ["", "Unsure findings, best first. Tick one to put it on the list. The others expire."],
}
# The first part's title while `me` does not say whose items are whose.
TO_DO = "to do"
OPENING = """# Queue

Tick a line when it is done, and cancel or delete it if it is not wanted. Your own lines are kept.
"""

_PROPERTY = re.compile(r"queue_revision: *['\"]?(\d{1,9})['\"]? *")
_END = "%% End of the queue, revision {}. A deleted line counts only while this one is here. %%"
_END_ROW = re.compile(r"\s*%% *End of the queue, revision (\d{1,9})\.[^%]*%%\s*")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_PERSON = re.compile(r"### (.+) · (?:today|\d+ (?:day|week)s?)")


class Note:
    def __init__(self, text: str, settings: Settings) -> None:
        self.settings = settings
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.rows = _unwrapped(text.replace("\r\n", "\n").removesuffix("\n").split("\n"), settings)
        top = [int(match[1]) for row in self.rows if (match := _PROPERTY.fullmatch(row))]
        end = [int(match[1]) for row in self.rows if (match := _END_ROW.fullmatch(row))]
        self.revision = min(top + end, default=0)
        # Release 0.1.0 wrote no revisions, and its last part was always there.
        self.is_whole = top == end == [self.revision] or (
            not (top or end) and text.endswith("\n") and self._heading_of(APPROVAL) is not None
        )
        self.may_be_cut = not (end or text.endswith("\n"))

    def text(self, revision: int) -> str:
        rows = [row for row in self.rows if not _PROPERTY.fullmatch(row)]
        ends = [at for at, row in enumerate(rows) if _END_ROW.fullmatch(row)]
        if ends:
            rows[ends[-1]] = _END.format(revision)
            rows = [row for at, row in enumerate(rows) if at not in ends[:-1]]
        else:
            rows += ["", _END.format(revision)]
        head = frontmatter.split("\n".join(rows))
        if head.first_body_line == 1:
            rows[:0] = properties({"type": "queue", "queue_revision": revision}).splitlines()
        else:
            # Where it was, so that a plug-in that sorts properties does not fight with us.
            at = next((at for at, row in enumerate(self.rows) if _PROPERTY.fullmatch(row)), len(rows))
            rows.insert(min(at, head.first_body_line - 2), f"queue_revision: {revision}")
        return self.newline.join(rows) + self.newline

    def parts(self) -> list[str | None]:
        """Return the part that each row is in. None is under a heading of the person's."""
        found: list[str | None] = []
        outer = inner = None
        for row in self.rows:
            if heading := _HEADING.fullmatch(row):
                if len(heading[1]) <= 2 or _part_titled(heading[2]):
                    outer = inner = _part_titled(heading[2])
                else:
                    inner = outer if outer == THEIRS else None
            found.append(inner)
        return found

    def end_of_block(self, at: int) -> int:
        """Return the index after a task and whatever is indented under it."""
        end = at + 1
        while (
            end < len(self.rows) and self.rows[end].strip() and indent(self.rows[end]) > indent(self.rows[at])
        ):
            end += 1
        return end

    def add(self, part: str, new: list[str], *, person: str | None = None) -> None:
        """Put rows at the top of a part's list, or of one person's list in it."""
        heading = self._heading_of(part)
        start = self.open_part(part) if heading is None else heading
        if person:
            start = self._person_heading(start, person)
        end = self._next_heading(start)
        first = next((at for at in range(start, end) if parse(self.rows[at], self.settings)), None)
        if first is None:
            self._insert_paragraph(end, new)
        else:
            self.rows[first:first] = new

    def open_part(self, part: str, title: str = "") -> int:
        later = [self._heading_of(each) for each in list(PARTS)[list(PARTS).index(part) + 1 :]]
        end = next((at for at, row in enumerate(self.rows) if _END_ROW.fullmatch(row)), len(self.rows))
        at = min([end, *(each for each in later if each is not None)])
        return self._insert_paragraph(at, [f"## {(title or part).capitalize()}", *PARTS[part]])

    def people(self) -> list[tuple[int, str, range]]:
        """Return each person's heading: its row, the name in it, and the rows under it."""
        return [
            (at, match[1], range(at + 1, self._next_heading(at)))
            for at, row in enumerate(self.rows)
            if (match := _PERSON.fullmatch(row))
        ]

    def _person_heading(self, start: int, person: str) -> int:
        end = self._next_heading(start)
        while end < len(self.rows) and self.rows[end].startswith("### "):
            if same_people(unmarked(self.rows[end][4:].partition(" · ")[0]), unmarked(person)):
                return end
            end = self._next_heading(end)
        return self._insert_paragraph(end, [f"### {person} · today"])

    def _heading_of(self, part: str) -> int | None:
        headings = (_HEADING.fullmatch(row) for row in self.rows)
        return next(
            (at for at, match in enumerate(headings) if match and _part_titled(match[2]) == part), None
        )

    def _next_heading(self, after: int) -> int:
        rows = self.rows
        ends = (
            at for at in range(after + 1, len(rows)) if _HEADING.match(rows[at]) or _END_ROW.match(rows[at])
        )
        return next(ends, len(rows))

    def _insert_paragraph(self, before: int, new: list[str]) -> int:
        """Insert rows with one blank row on each side. Return where they start."""
        at = before
        while at and not self.rows[at - 1]:
            at -= 1
        self.rows[at:before] = ["", *new, *([""] if before < len(self.rows) else [])]
        return at + 1


def indent(row: str) -> int:
    wide = row.expandtabs(4)
    return len(wide) - len(wide.lstrip())


def _part_titled(title: str) -> str | None:
    title = " ".join(re.findall(r"[^\W\d]+", title.casefold()))
    return MINE if title == TO_DO else title if title in PARTS else None


def _unwrapped(rows: list[str], settings: Settings) -> list[str]:
    """Join a task that a formatter has wrapped, as Tasks reads its fields only on the row of its box."""
    items = list_items(rows, settings)
    joined, at = [], 0
    while at < len(rows):
        end = at + 1
        while (
            at in items
            and end < len(rows)
            and rows[end].strip()
            and end not in items
            and not _is_landmark(rows[end])
        ):
            end += 1
        whole = " ".join([rows[at], *(row.strip() for row in rows[at + 1 : end])])
        fields = fields_in(whole) if end > at + 1 else []
        if id_in(fields) and fields[-1].end > len(rows[at]) and fields[-1].end == len(whole):
            joined.append(whole)
        else:
            joined += rows[at:end]
        at = end
    return joined


def _is_landmark(row: str) -> bool:
    return bool(_HEADING.match(row) or _END_ROW.match(row))
