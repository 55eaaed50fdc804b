"""Plain text and Markdown."""

import re

from core.text import frontmatter
from core.text.secrets import mask
from facts.readers.document import Document, rows_of, text_of
from facts.readers.speakers import attribute
from facts.source import UnreadableSource

# Subtitles are often saved as .txt.
_CAPTIONS = re.compile(
    r"\s*+(?:WEBVTT\b|(?:\d++\s++)?\d+:\d+(?:[:.,\d]*+ --> |:\d\d\.\d{3},)\d[:.,\d]*+[ \t]*+[\r\n])"
)
_TEAMS_TIME = re.compile(r"\s*+\d:\d:")


def read(data: bytes) -> Document:
    text = text_of(data)
    if _CAPTIONS.match(text):
        from facts.readers import captions

        return captions.from_rows(rows_of(mask(text)), name_above_text=bool(_TEAMS_TIME.match(text)))
    if text.startswith("{\\rtf"):
        raise UnreadableSource("is rich text, whatever its suffix says. Save it as plain text.")
    properties, body, first_number, error = frontmatter.split(text)
    warnings: tuple[str, ...] = ()
    if error and first_number > 1:
        warnings = (f"its properties were ignored ({error})",)
    # Masked before labels are cut off, since a label may be what marks the rest as a secret.
    kind, lines = attribute(rows_of(mask(body)), first_number)
    named = {name.lower(): value for name, value in properties.items()}
    head = text.removesuffix(body) if properties else ""
    return Document(kind, lines, properties=named, warnings=warnings, head=head)
