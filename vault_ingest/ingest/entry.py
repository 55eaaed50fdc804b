"""A file of the inbox, read."""

import datetime as dt
import re
from dataclasses import dataclass

from core.text import frontmatter
from core.text.decoding import decode
from core.text.secrets import mask
from facts.readers import load, read_source
from facts.source import Source
from facts.vault.notes import is_note
from vault_ingest.bookmarks.bookmark import clean
from vault_ingest.ingest.inbox import Waiting
from vault_ingest.ingest.sentences import Sentence, sentences_of
from vault_ingest.prose import paragraphs
from vault_ingest.rendering import address_in, is_web_address


@dataclass(frozen=True)
class Entry:
    file: Waiting
    source: Source
    # Empty where there is nothing to summarise.
    sentences: list[Sentence]
    # When it was bookmarked, or else the source's own date.
    date: dt.date
    url: str
    description: str
    # The tags it came with.
    keywords: list[str]


def read_entry(file: Waiting) -> Entry:
    """Raises UnreadableSource."""
    source = read_source(file.path)
    text = decode(load(file.path)[0]) if is_note(file.path.name) else ""
    properties = {name.lower(): value for name, value in frontmatter.split(text or "").properties.items()}
    url = address_in(properties)
    found = paragraphs(source)
    # A heading only names the link, and an address is nothing to summarise.
    body = [paragraph.text for paragraph in found if paragraph.kind != "heading"]
    is_link = bool(url or len(body) == 1) and all(
        text == source.title or is_web_address(text) for text in body
    )
    if is_link and not url:
        url = body[0] if is_web_address(body[0]) else ""
    keywords = re.findall(r"[\w/ -]+", f"{properties.get('tags') or ''},{properties.get('keywords') or ''}")
    saved = properties.get("saved")
    return Entry(
        file,
        source,
        [] if is_link and url else sentences_of(source, found),
        saved if type(saved) is dt.date else source.date,
        clean(url) or "",
        mask(str(properties.get("description") or "")),
        keywords,
    )
