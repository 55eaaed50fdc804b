"""The main text of a web page, without its menus and footers."""

import warnings

from core.text.secrets import mask
from facts.readers.document import Document, rows_of, text_of
from facts.readers.markup import parse_html, plain_rows
from facts.readers.speakers import attribute
from facts.source import UnreadableSource

MAX_TAGS = 200_000
# Finding the main text takes time that grows faster than the page, so larger ones are read whole.
_MAX_TAGS_TO_SIFT = 10_000


def read(data: bytes) -> Document:
    text = text_of(data)
    if not text.strip():
        return Document("note", [])
    if text.count("<") > MAX_TAGS:
        raise UnreadableSource(f"has more than the limit of {MAX_TAGS:,} tags. Split it, or save it as text.")
    page = parse_html(text)
    title = page.findtext("head/title") or ""
    has_surroundings = (
        page.xpath("//nav | //footer | //aside | //article | //main") or len(page.findall(".//a")) > 10
    )
    main = None
    # A page with no menus or footers is read whole, since picking its main text could lose some.
    if has_surroundings and text.count("<") <= _MAX_TAGS_TO_SIFT:
        with warnings.catch_warnings(action="ignore"):  # About proxies, which reading a file does not use.
            import trafilatura

        main = trafilatura.extract(text, output_format="markdown", include_comments=False, favor_recall=True)
    rows = rows_of(mask(main or "\n".join(plain_rows(page))))
    kind, lines = attribute([row for row in rows if row.strip()])
    if not lines:
        raise UnreadableSource("has no text, perhaps because a script fills it in. Print it to PDF instead.")
    return Document(kind, lines, title)
