"""The note of one source."""

from collections.abc import Iterator

from core import markdown
from core.markdown import inline
from core.run import Run
from core.wording import count
from vault_ingest.ingest import inbox
from vault_ingest.ingest.checking import Gist, Point, chosen_by_code
from vault_ingest.ingest.digest import Digest
from vault_ingest.ingest.ranking import best_first
from vault_ingest.ingest.sentences import Part, Sentence
from vault_ingest.ingest.shelf import Shelf
from vault_ingest.ingest.subjects import Terms, key_of
from vault_ingest.ingest.summarising import Reading
from vault_ingest.rendering import unlinked, web_link

# A source with more parts gets an overview, and then a section for each.
MOST_JOINED = 3
POINTS_A_PART = 3
MOST_RELATED = 6


def write_note(run: Run, shelf: Shelf, reading: Reading) -> None:
    """Write the note, and only then mark its source as done."""
    entry, source = reading.entry, reading.entry.source
    gists = [
        reading.gists.get(part.key) or Gist(summary="", points=chosen_by_code(part, source.title))
        for part in reading.parts
    ]
    terms = Terms(entry)
    tags = terms.tags(shelf.survey.tags)
    subjects = terms.subjects(
        [*(t for gist in gists for t in gist.topics), *(t.rpartition("/")[2] for t in tags)]
    )
    keys = [*subjects, *terms.mentions()]
    overview = _overview(gists, source.title)
    properties = {
        "title": unlinked(source.title),
        "source": unlinked(source.path.name),
        "url": entry.url or None,
        "date": entry.date,
        "tags": tags or None,
        "keywords": list(subjects.values()) or None,
        "summarized_by": ", ".join(sorted({gist.model for gist in gists} - {""})),
    }
    origin = [markdown.source_link(run.config.vault, source.path)]
    origin += [web_link("on the web", entry.url)] if entry.url else []
    blocks = [
        f"# {inline(source.title)}",
        f"Source: {', '.join(origin)}",
        "## Summary",
        inline(" ".join(overview)),
        *_key_points(reading.parts, gists),
        *_related(run, shelf, reading, keys),
    ]
    text = markdown.frontmatter(properties) + "\n\n".join(blocks) + "\n"
    shelf.put(f"source {entry.file.id}", "Sources", source.title, "summary", text)
    quotes = _quotes(entry.sentences, keys)
    digest = Digest(
        title=source.title, date=entry.date, summary=overview[0], subjects=subjects, quotes=quotes
    )
    inbox.settle(run, entry.file, source.sha256, digest.model_dump_json(), is_link=False)


def _overview(gists: list[Gist], title: str) -> list[str]:
    summaries = list(dict.fromkeys(gist.summary for gist in gists if gist.summary))
    best = best_first([Sentence(text, "") for text in summaries], title, MOST_JOINED)
    return [summaries[index] for index in sorted(best)]


def _key_points(parts: list[Part], gists: list[Gist]) -> Iterator[str]:
    yield "## Key points"
    if missing := sum(not gist.summary for gist in gists):
        yield f"{missing} of {count(len(parts), 'part')} got no summary that passed the checks."
    lines = []
    for number, (part, gist) in enumerate(zip(parts, gists, strict=True), 1):
        points = [point for point in gist.points if part.sentences[point.index].text not in gist.summary]
        points = (points or gist.points)[: None if len(parts) == 1 else POINTS_A_PART]
        lines += [_point(part, point) for point in sorted(points, key=lambda point: point.index)]
        if len(parts) > MOST_JOINED:
            yield from filter(
                None, [f"### Part {number} of {len(parts)}", inline(gist.summary), "\n".join(lines)]
            )
            lines = []
    if lines:
        yield "\n".join(lines)


def _point(part: Part, point: Point) -> str:
    sentence = part.sentences[point.index]
    label = f"**{inline(point.label)}.** " if point.label else ""
    where = ", ".join(filter(None, [sentence.speaker, sentence.place]))
    return f"- {label}“{inline(sentence.text)}”" + (f" ({inline(where)})" if where else "")


def _related(run: Run, shelf: Shelf, reading: Reading, keys: list[str]) -> list[str]:
    text = "\n".join([reading.entry.source.title, *(part.text for part in reading.parts)])
    itself = reading.entry.source.path
    named = [note.path for note in shelf.notes.related_notes(text, MOST_RELATED)]
    notes = [note for note in dict.fromkeys([*named, *shelf.notes_on(keys)]) if note.resolve() != itself]
    links = [f"- {markdown.link(run.config.vault, note)}" for note in notes[:MOST_RELATED]]
    return ["## Related notes", "\n".join(links)] if links else []


def _quotes(sentences: list[Sentence], keys: list[str]) -> dict[str, str]:
    keyed = [(f" {key_of(sentence.text)} ", sentence) for sentence in sentences]
    quotes = {}
    for key in keys:
        using = [sentence for said, sentence in keyed if f" {key} " in said]
        if using:
            quotes[key] = using[best_first(using, key, 1)[0]].said
    return quotes
