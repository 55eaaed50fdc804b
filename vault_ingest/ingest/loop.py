"""Takes waiting files through reading, summarising and writing. One that fails costs only itself."""

from dataclasses import replace

from core import state
from core.models.types import ModelUnavailable
from core.run import Run, log
from core.text.phrases import count, one_line, shorten
from facts.source import UnreadableSource
from vault_ingest.ingest import inbox
from vault_ingest.ingest.entry import Entry, read_entry
from vault_ingest.ingest.identity import is_new_version
from vault_ingest.ingest.pages import Pages
from vault_ingest.ingest.source_note import write_note
from vault_ingest.ingest.source_summary import SourceSummary
from vault_ingest.ingest.summarising import SourceReading, summarise

# Short sources go to the model together, so that it can batch them.
GROUP_SOURCES = 16
GROUP_SENTENCES = 1000
FAILURES_SHOWN = 5
LEAST_SUMMARISED = 0.75


class IngestLoop:
    def __init__(self, run: Run, pages: Pages) -> None:
        self._run = run
        self._pages = pages
        self.notes = 0
        self.links = 0
        self._settled_quietly = 0
        self._failures = 0
        self._outage = ""

    def take(self, files: list[inbox.Waiting]) -> None:
        group: list[Entry] = []
        with self._run.progress("Ingest", len(files)) as advance:
            for file in files:
                if self._run.out_of_time():
                    break
                entry = self._open(file)
                if entry and not self._outage:
                    group.append(entry)
                if len(group) >= GROUP_SOURCES or sum(len(e.sentences) for e in group) >= GROUP_SENTENCES:
                    self._summarise(group)
                    group = []
                advance(1)
            self._summarise(group)
        self._tell(len(files) - self.notes - self.links - self._settled_quietly - self._failures)

    def _open(self, file: inbox.Waiting) -> Entry | None:
        """Return the entry if it needs the model, and otherwise settle it."""
        try:
            entry = read_entry(file)
        except UnreadableSource as error:
            self._fail(file, str(error))
            return None
        source = entry.source
        if inbox.is_known(self._run, file, source.sha256):
            self._settled_quietly += 1
            return None
        if source.generated or not (entry.sentences or entry.url):
            inbox.pass_over(self._run, file)
            self._settled_quietly += 1
            return None
        if (old := inbox.summary_of(self._run, file)) and not is_new_version(entry, old):
            entry = replace(entry, file=inbox.start_afresh(self._run, file))
        if entry.sentences:
            return entry
        link = SourceSummary(
            title=source.title, date=entry.date, url=entry.url, summary=shorten(entry.description, 200)
        )
        inbox.settle(self._run, entry.file, source.sha256, link.model_dump_json(), is_link=True)
        self.links += 1
        return None

    def _summarise(self, group: list[Entry]) -> None:
        """Pass to the role's next model when one goes down."""
        while group and not self._run.out_of_time():
            try:
                model = self._run.router.pick("summarizer")
            except ModelUnavailable as error:
                self._outage = str(error)
                return
            readings = summarise(self._run, model, group)
            group = [reading.entry for reading in readings if reading.is_cut_short]
            for reading in readings:
                if not reading.is_cut_short:
                    self._file(reading)
            if group and not self._run.out_of_time():
                # It may be what hangs the model, so it goes to the back.
                inbox.requeue(self._run, group[0].file, failed=False)

    def _file(self, reading: SourceReading) -> None:
        file = reading.entry.file
        is_mostly_read = 1 - len(reading.errors) / len(reading.parts) >= LEAST_SUMMARISED
        if reading.errors and not (is_mostly_read and reading.is_last_try):
            self._fail(file, f"has no checked summary: {reading.errors[0]}")
        elif inbox.is_known(self._run, file, reading.entry.source.sha256):
            self._settled_quietly += 1
        else:
            write_note(self._run, self._pages, reading)
            self._drop_old_parts(reading)
            self.notes += 1

    def _drop_old_parts(self, reading: SourceReading) -> None:
        old = reading.summaries.keys() - {part.key for part in reading.parts}
        with state.transaction(self._run.db):
            self._run.db.executemany(
                "DELETE FROM ingest_parts WHERE source = ? AND sha256 = ?",
                [(reading.entry.file.id, key) for key in old],
            )

    def _fail(self, file: inbox.Waiting, why: str) -> None:
        inbox.requeue(self._run, file, failed=True)
        self._failures += 1
        again = f" It has failed {file.failures + 1} times." if file.failures else ""
        name = one_line(file.path.name)
        text = f"{name} {shorten(why, 300).rstrip('.')}.{again}"
        if self._failures <= FAILURES_SHOWN:
            self._run.note(f"ingest {name}", "WARN", text)
            self._run.hold(text)
        else:
            log.warning("%s", text)

    def _tell(self, left: int) -> None:
        if self._failures > FAILURES_SHOWN:
            text = f"In all, {count(self._failures, 'source')} failed; the log names them."
            self._run.note("ingest failures", "WARN", text)
        if left:
            text = (
                f"{count(left, 'source')} left for the next run. {self._outage or 'The time budget ran out'}."
            )
            self._run.note("ingest backlog", "WARN" if self._outage else "INFO", text)
            self._run.hold(text)
