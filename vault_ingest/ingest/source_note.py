"""The note of one source."""

from core.run import Run
from core.text import markdown
from core.text.markdown import inline
from core.text.phrases import count
from facts.words import content_words
from vault_ingest.ingest import inbox
from vault_ingest.ingest.checking import PartSummary
from vault_ingest.ingest.identity import sample_of
from vault_ingest.ingest.pages import Pages
from vault_ingest.ingest.sentences import Sentence
from vault_ingest.ingest.source_summary import SourceSummary
from vault_ingest.ingest.subjects import fitting_tags, subjects_among
from vault_ingest.ingest.summarising import SourceReading
from vault_ingest.rendering import unlinked, web_link

MOST_RELATED = 6


def write_note(run: Run, pages: Pages, reading: SourceReading) -> None:
    """Write the note, and only then mark its source as done."""
    entry, source = reading.entry, reading.entry.source
    read = [(part, reading.summaries[part.key]) for part in reading.parts if part.key in reading.summaries]
    summaries = [summary for _, summary in read]
    points = [part.sentences[point.index] for part, summary in read for point in summary.points]
    topics = [topic for summary in summaries for topic in summary.topics]
    tags = fitting_tags(entry, topics, pages.survey.tags)
    subjects = subjects_among([*topics, *(tag.rpartition("/")[2] for tag in tags)])
    properties = {
        "title": unlinked(source.title),
        "source": unlinked(source.path.name),
        "url": entry.url or None,
        "date": entry.date,
        "tags": tags or None,
        "keywords": list(subjects.values()) or None,
        "summarized_by": ", ".join(sorted({summary.model for summary in summaries})),
        "source_sha256": source.sha256,
    }
    origin = [markdown.source_link(run.config.vault, source.path)]
    origin += [web_link("on the web", entry.url)] if entry.url else []
    blocks = [
        f"# {inline(source.title)}",
        f"Source: {', '.join(origin)}",
        "## Summary",
        *dict.fromkeys(inline(summary.summary) for summary in summaries),
        *_left_out(len(reading.parts), summaries),
        "## Key points",
        "\n".join(map(_point, points)),
        *_related(run, pages, reading, list(subjects)),
    ]
    text = markdown.frontmatter(properties) + "\n\n".join(blocks) + "\n"
    pages.put(f"source {entry.file.id}", "Sources", source.title, "summary", text)
    quotes = _quotes([*points, *entry.sentences], subjects)
    digest = SourceSummary(
        title=source.title,
        date=entry.date,
        dated=source.dated,
        url=entry.url,
        summary=summaries[0].summary,
        subjects=subjects,
        quotes=quotes,
        sample=sample_of(entry),
    )
    inbox.settle(run, entry.file, source.sha256, digest.model_dump_json(), is_link=False)


def _left_out(parts: int, summaries: list[PartSummary]) -> list[str]:
    remarks = []
    if missing := parts - len(summaries):
        remarks.append(f"{missing} of {count(parts, 'part')} got no summary that passed the checks.")
    if dropped := sum(len(summary.dropped) for summary in summaries):
        remarks.append(
            f"The checks left out {dropped} of the model's sentences and topics; the log says why."
        )
    return remarks


def _point(sentence: Sentence) -> str:
    where = ", ".join(filter(None, [sentence.speaker, sentence.place]))
    return f"- “{inline(sentence.text)}”" + (f" ({inline(where)})" if where else "")


def _related(run: Run, pages: Pages, reading: SourceReading, keys: list[str]) -> list[str]:
    text = "\n".join([reading.entry.source.title, *(part.text for part in reading.parts)])
    itself = reading.entry.source.path
    named = [note.path for note in pages.notes.related_notes(text, MOST_RELATED)]
    notes = [note for note in dict.fromkeys([*named, *pages.notes_on(keys)]) if note.resolve() != itself]
    links = [f"- {markdown.link(run.config.vault, note)}" for note in notes[:MOST_RELATED]]
    return ["## Related notes", "\n".join(links)] if links else []


def _quotes(sentences: list[Sentence], subjects: dict[str, str]) -> dict[str, str]:
    """Return for each subject the first sentence that has the most of its words."""
    quotes = {}
    for key, name in subjects.items():
        wanted = content_words(name)
        shared = [len(wanted & sentence.words) for sentence in sentences]
        if most := max(shared):
            quotes[key] = sentences[shared.index(most)].said
    return quotes
