"""The tools that give passages of files: `search` and `read`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from assistant.tools import arguments
from assistant.tools.corpus import Corpus
from assistant.tools.decisions import quote_for
from assistant.tools.entries import Entry, Found, ToolError, quote_of
from core.text.phrases import one_line
from facts.names import same_person
from facts.passages import Passage, in_pieces, word_count
from facts.search.index import Index, is_heading
from facts.search.retrieval import MOST_BLOCKS, Search
from facts.source import Source, UnreadableSource
from facts.words import content_words, words
from review.queue import CLOSED
from review.quotes import spoken_by

# `read` gives several short passages, so that an answer can quote the one that it rests on.
PASSAGE_WORDS, PASSAGES_A_PAGE = 60, 5


def search(corpus: Corpus, given: arguments.Search) -> Found:
    index, wanted = corpus.index, given.limit + 1
    blocks = _blocks(index, given)
    if content_words(given.words):
        hits = Search(index, given.words).best(wanted, set(blocks), lambda passage: _fits(passage, given))
        entries = [_entry(corpus, hit.passage, hit.coverage) for hit in hits]
    elif given.person or given.meeting or given.since or given.until:
        entries = [_entry(corpus, passage) for passage in islice(_openings(index, blocks, given), wanted)]
    else:
        raise ToolError("search: give `words` that carry a meaning, a `person`, a `meeting` or a date.")
    partial = "More passages fit. Narrow the search to get others." if len(entries) == wanted else ""
    gaps = corpus.missing_folders() + corpus.unindexed() + corpus.unreadable()
    return Found(entries[: given.limit], partial, gaps)


def _blocks(index: Index, given: arguments.Search) -> list[int]:
    """Return the blocks that may fit, newest first."""
    required = [index.blocks_with([stem]) for stem in content_words(given.meeting)]
    if name := content_words(given.person):
        required.append(index.blocks_with(name) | index.blocks_with(name, among="speakers"))
    return [block for block in index.newest_first(*given.days) if all(block in each for each in required)]


def _fits(passage: Passage, given: arguments.Search) -> bool:
    source = passage.source
    if given.meeting and not content_words(given.meeting) <= content_words(source.title):
        return False
    if not given.person:
        return True
    line = source.lines[passage.new[0]]
    return same_person(given.person, line.speaker) or set(words(given.person)) <= set(words(spoken_by(line)))


def _openings(index: Index, blocks: list[int], given: arguments.Search) -> Iterator[Passage]:
    """Yield for each file and day the first passage that fits."""
    seen = set()
    for block in map(index.block, blocks[:MOST_BLOCKS]):
        source = block.source
        key = (source.path, source.date_of(source.lines[block.own.start]))
        passages = (next(_passages(source, range(start, block.own.stop))) for start in block.own)
        if key not in seen and (first := next((each for each in passages if _fits(each, given)), None)):
            seen.add(key)
            yield first


def read(corpus: Corpus, given: arguments.Read) -> Found:
    from facts.readers import read_source

    # Compared as text, so that no link or ".." is followed, and nothing is learnt of other files.
    if not any(file.path == given.path for file in corpus.listing.files):
        raise ToolError("read: `path` is no file of the sources or the vault. Give it as `search` gave it.")
    try:
        source = in_pieces(read_source(Path(given.path), with_properties=True))
    except UnreadableSource as error:
        raise ToolError(f"read: the file {error}") from None
    if source.generated:
        raise ToolError(
            "read: this note was generated, so it is no evidence. Read the sources that it cites."
        )
    start = next((at for at, line in enumerate(source.lines) if line.number >= given.line), len(source.lines))
    skipped = (given.page - 1) * PASSAGES_A_PAGE
    passages = list(_passages(source, range(start, len(source.lines))))[skipped:]
    if not passages:
        last = source.lines[-1].number if source.lines else 0
        raise ToolError(f"read: the text ends at line {last}. Give a lower `line` or `page`.")
    partial = f"More follows on page {given.page + 1}." if len(passages) > PASSAGES_A_PAGE else ""
    return Found([_entry(corpus, passage) for passage in passages[:PASSAGES_A_PAGE]], partial)


def _passages(source: Source, span: range) -> Iterator[Passage]:
    start, size = span.start, 0
    for at in span:
        line = source.lines[at]
        if size and (size >= PASSAGE_WORDS or is_heading(line) or line.date != source.lines[start].date):
            yield Passage(source, range(start, at), (start,))
            start, size = at, 0
        size += word_count(line)
    if size:
        yield Passage(source, range(start, span.stop), (start,))


def _entry(corpus: Corpus, passage: Passage, coverage: float = 0) -> Entry:
    quote = quote_of(passage)
    rows = [f"{passage.source.title}, {quote.date}"]
    speaker = ""
    for line in passage.lines:
        if line.speaker and line.speaker == speaker:
            rows[-1] += f" {line.text}"
        else:
            rows.append(spoken_by(line))
        speaker = line.speaker
    # Its file still shows a closed task as promised, and a replaced decision as made.
    for item in corpus.items:
        if item.closed_by != "expiry" and item.state in CLOSED and _holds(passage, item.path, item.lines):
            rows.append(f"(No longer owed, marked {item.state}: {item.claim})")
    newer = None
    for decision in (each for each in corpus.decisions if each.replaced_by):
        cited = [each.citations[0] for each in (decision, *decision.said_again)]
        if any(_holds(passage, each.path, each.lines) for each in cited):
            latest = decision.in_force
            newer = quote_for(latest)
            rows.append(f"(“{decision.claim}” was replaced. Decided {latest.day}: {latest.claim})")
    return Entry("\n".join(map(one_line, rows)), quote, coverage, passage, newer)


def _holds(passage: Passage, path: Path | None, lines: tuple[int, int] | None) -> bool:
    if path != passage.source.path or not lines:
        return False
    return lines[0] <= passage.lines[-1].number and passage.lines[0].number <= lines[1]
