"""The pages that grow with the sources: topics, saved links and the index. Code writes every word."""

from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from core.run import Run
from core.text import markdown
from core.text.markdown import inline
from core.text.phrases import count, shorten
from vault_ingest.ingest.pages import Pages
from vault_ingest.ingest.source_summary import SourceSummary
from vault_ingest.ingest.topic_keys import update_topic_keys
from vault_ingest.rendering import unlinked, web_link

FEWEST_SOURCES = 2
MOST_LINKS = 1000


class Filed(NamedTuple):
    digest: SourceSummary
    # A link to its note.
    link: str


def write_index_pages(run: Run, pages: Pages) -> None:
    update_topic_keys(run.db)
    sources = []
    for row in run.db.execute("SELECT id, digest FROM ingest_sources WHERE digest NOT NULL AND NOT is_link"):
        if note := pages.find(f"source {row['id']}"):
            digest = SourceSummary.model_validate_json(row["digest"])
            sources.append(Filed(digest, markdown.link(run.config.vault, note, unlinked(digest.title))))
    sources.sort(key=lambda source: (source.digest.date, source.link), reverse=True)
    topics = _write_topics(run, pages, sources)
    blocks = ["# Source index", f"{count(len(sources), 'source')}, newest first."]
    if links := _write_links(run, pages):
        blocks[-1] += f" Links with no text to summarise are in {markdown.link(run.config.vault, links)}."
    if topics:
        blocks += ["## Topics", "\n".join(topics)]
    for month, group in groupby(sources, lambda source: source.digest.date.strftime("%B %Y")):
        lines = [f"- {link}: {inline(shorten(digest.summary, 200))}" for digest, link in group]
        blocks += [f"## {month}", "\n".join(lines)]
    pages.put("index", "", "Source index", "new", _page("Source index", blocks))
    run.db.execute("UPDATE ingest_sources SET listed = 1 WHERE NOT listed")


def _write_topics(run: Run, pages: Pages, sources: list[Filed]) -> list[str]:
    """Write a page for each subject that several sources speak of, and return the index's lines."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    speaking: dict[str, list[Filed]] = defaultdict(list)
    for source in sources:
        for key, name in source.digest.subjects.items():
            names[key][name] += 1
        for key in source.digest.quotes:
            speaking[key].append(source)
    speaking = {key: _in_one_sense(key, speaking[key]) for key in names}
    lines = []
    for key in sorted(names):
        has_page = pages.has(f"topic {key}")
        if not has_page and (len(speaking[key]) < FEWEST_SOURCES or _is_covered(key, speaking)):
            continue
        name = names[key].most_common(1)[0][0]
        title = name[0].upper() + name[1:]
        pages.put(
            f"topic {key}", "Topics", title, "topic", _topic_page(run, pages, key, title, speaking[key])
        )
        if page := pages.find(f"topic {key}"):
            lines.append(
                f"- {markdown.link(run.config.vault, page, title)} ({count(len(speaking[key]), 'source')})"
            )
    return lines


def _in_one_sense(key: str, sources: list[Filed]) -> list[Filed]:
    """A source that only uses the word joins those about it if it shares another of their terms."""
    about = [source.digest for source in sources if key in source.digest.subjects]
    company = {term for digest in about for term in digest.quotes} - {key}
    return [s for s in sources if key in s.digest.subjects or not company.isdisjoint(s.digest.quotes)]


def _is_covered(key: str, speaking: dict[str, list[Filed]]) -> bool:
    """Whether another page says it all: "lactic acid" with the sources of "acid", or one with its quotes."""
    sources = speaking[key]
    for other in sources[0].digest.quotes.keys() & speaking.keys() - {key}:
        if f" {key} " in f" {other} " and speaking[other] == sources:
            return True
        has_same_quotes = all(digest.quotes.get(other) == digest.quotes[key] for digest, _ in sources)
        if has_same_quotes and len(speaking[other]) > len(sources):
            return True
    return False


def _topic_page(run: Run, pages: Pages, key: str, title: str, sources: list[Filed]) -> str:
    blocks = [f"# {inline(title)}", f"From {count(len(sources), 'source')}, newest first."]
    for note in pages.notes_on([key]):
        blocks[-1] += f" See also {markdown.link(run.config.vault, note)}."
    lines = [f"- “{inline(digest.quotes[key])}” ({link}, {digest.date})" for digest, link in sources]
    return _page(title, [*blocks, "\n".join(lines)])


def _write_links(run: Run, pages: Pages) -> Path | None:
    rows = run.db.execute("SELECT digest FROM ingest_sources WHERE is_link AND path NOT NULL").fetchall()
    if not rows and not pages.has("links"):
        return None
    links = [SourceSummary.model_validate_json(row["digest"]) for row in rows]
    links.sort(key=lambda link: (link.date, link.url), reverse=True)
    lines = [
        f"- {link.date} {web_link(link.title, link.url)}"
        + (f": {inline(link.summary)}" if link.summary else "")
        for link in links[:MOST_LINKS]
    ]
    about = f"{count(len(links), 'link')} in the inbox with no page text, newest first."
    if len(links) > MOST_LINKS:
        about += f" These are the latest {MOST_LINKS:,}."
    pages.put(
        "links", "", "Saved links", "new", _page("Saved links", ["# Saved links", about, "\n".join(lines)])
    )
    return pages.find("links")


def _page(title: str, blocks: list[str]) -> str:
    return markdown.frontmatter({"title": unlinked(title)}) + "\n\n".join(blocks) + "\n"
