"""The fields on a task's line, as the Obsidian Tasks and Dataview plug-ins write them."""

import re
from dataclasses import dataclass

PRIORITIES = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
# Each sign's field, by its name in Tasks' Dataview format. The first sign of a name is the usual one.
SIGNS = {
    **dict.fromkeys("📅📆🗓", "due"),
    **dict.fromkeys("⏳⌛", "scheduled"),
    **dict.fromkeys(PRIORITIES, "priority"),
    "🛫": "start",
    "➕": "created",
    "✅": "completion",
    "❌": "cancelled",
    "🆔": "id",
    "⛔": "dependson",
    "🏁": "oncompletion",
    "🔁": "repeat",
    "^": "block",
}
OWNER_NAMES = r"owners?|who|assign\w+(?: to)?|respons\w+|dri|wer|verantwortlich|qui|wie|负责人|担当者?"

_FIELD = re.compile(
    r"""(?x)
      (?P<link>\[\[[^\[\]]{0,500}\]\] | \]\([^\s()]{0,2000}\))   # nothing in a link is a field
    | [\[(](?P<name>[\w\ -]{1,30})::\s*(?P<value>(?:\[\[[^\[\]]{0,200}\]\]|[^\])]){0,200})[\])]
    | [📅📆🗓➕🛫⏳⌛✅❌]\ufe0f?\s*\d{4}-\d\d-\d\d
    | [🔺⏫🔼🔽⏬]\ufe0f?
    | [🆔⛔🏁]\ufe0f?\s*[\w,-]+
    | 🔁\ufe0f?[\w, !]*
    | (?<=\ )\^[\w-]+$
    """
)


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    start: int
    end: int
    dataview: bool


def fields_in(text: str) -> list[Field]:
    found = []
    for match in _FIELD.finditer(text):
        if match["name"]:
            name = match["name"].strip().lower()
            name = "owner" if re.fullmatch(OWNER_NAMES, name) else name
            found.append(Field(name, match["value"].strip(), *match.span(), dataview=True))
        elif not match["link"]:
            sign, value = match[0][0], match[0][1:].lstrip("\ufe0f").strip()
            found.append(Field(SIGNS[sign], PRIORITIES.get(sign, value), *match.span(), dataview=False))
    return found


def values_of(fields: list[Field]) -> dict[str, str]:
    """Of two fields with one name, Tasks takes the first."""
    return {field.name: field.value for field in reversed(fields)}


def without(text: str, fields: list[Field]) -> str:
    """Cut these fields, and the space before each, out of the text that they were found in."""
    kept, at = [], 0
    for field in fields:
        kept.append(text[at : field.start].rstrip())
        at = field.end
    return "".join([*kept, text[at:]]).strip()


def written(name: str, value: str, *, dataview: bool) -> str:
    signs = [sign for sign in SIGNS if SIGNS[sign] == name and PRIORITIES.get(sign, value) == value]
    if dataview or not signs:
        return f"[{name}:: {value}]"
    return signs[0] if name == "priority" else f"{signs[0]} {value}"
