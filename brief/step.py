"""The `brief` step. Whatever else is broken, the mail goes out within a minute and says what is."""

from pathlib import Path

from brief import render
from brief.delivery.channels import channels_of
from brief.delivery.message import Contents, compose
from brief.delivery.notes import write_notes
from brief.delivery.outbox import Outbox
from brief.delivery.post import post
from brief.gather import VAULT_SECONDS, explain, gather, with_timeout
from brief.history import History
from brief.narration.opening import narrate
from brief.sheet import Brief, lines
from core import clock
from core.fact import Fact
from core.run import Run, log
from core.state.prune import prune
from core.text.phrases import count

# What a channel usually needs. A slow one is waited for, once the brief is saved.
SEND_SECONDS = 12
PRUNE_SECONDS = 2
# What the narrator must leave of the step's budget.
DELIVERY_SECONDS = SEND_SECONDS + 2 * VAULT_SECONDS + PRUNE_SECONDS


def brief(run: Run, config_error: str = "") -> str:
    outbox = Outbox(run.config)
    history = History(outbox, clock.today())
    sheet = gather(run, history, config_error)
    # A broken file may have lost its `roles`, so no prompt is sent on its word.
    if not config_error:
        narrate(run, sheet, history.earlier_today, run.seconds_left() - DELIVERY_SECONDS)
    edition = Edition(run, outbox, history, sheet)
    edition.save()
    posted = edition.post()
    edition.report()
    try:
        with_timeout(run, lambda own: prune(own.db, own.config.state), PRUNE_SECONDS)
    except Exception as error:
        log.warning("the state was not pruned: %r", error)
    status = f"Attention: {count(len(sheet.issues), 'issue')}" if sheet.issues else "All clear"
    return f"{status}. {posted}".strip()


class Edition:
    """A finished sheet on its way to the vault, the outbox and the channels."""

    def __init__(self, run: Run, outbox: Outbox, history: History, sheet: Brief) -> None:
        self._run = run
        self._outbox = outbox
        self._history = history
        self._sheet = sheet
        self._channels = channels_of(run.config)
        self._note: Path | None = None
        self._html: Path | None = None

    def save(self) -> None:
        """Write the note and the files. If either cannot be written, the other and the mail say so."""
        self._save_note()
        if not (self._note or render.fits_without_note(self._sheet, self._run.config)):
            self._keep_new_for_tomorrow()
        if not self._save_files():
            self._save_note()

    def post(self) -> str:
        """Send the brief through each channel that has not had its news yet."""
        config, outbox, sheet = self._run.config, self._outbox, self._sheet
        message = outbox.message_for(sheet.date, sheet.news())
        contents = Contents(render.subject(sheet), sheet.status, render.text(sheet, config, self._note))
        data = compose(config.mail, contents, render.html(sheet, config, self._note))
        data = outbox.keep(message, data, self._channels)
        if not self._channels:
            return f"Mail is not set up; the brief is in {self._saved}" if self._saved else ""
        results = post(outbox, self._channels, message, data)
        for result in results:
            if result.held:
                self._run.hold(result.trouble)
            if result.trouble:
                self._add(Fact(result.channel.name.capitalize(), "WARN", result.trouble))
                self.save()
        return ". ".join(result.summary for result in results if result.summary)

    def report(self) -> None:
        self._run.outcome.extra["html"] = self._html and str(self._html)
        if self._saved:
            self._run.wrote(self._saved.with_suffix(".json"))
        elif not self._channels:
            self._run.fail("The brief could not be written anywhere, and mail is not set up")
            self._run.outcome.text = render.text(self._sheet, self._run.config, None)

    @property
    def _saved(self) -> Path | None:
        return self._note or self._html

    def _save_note(self) -> None:
        if any(line.name == "Vault" and line.kind in ("pipeline", "delivery") for line in self._sheet.issues):
            return
        sheet = self._sheet.model_copy(deep=True)
        try:
            self._note = with_timeout(self._run, lambda own: write_notes(own, sheet), VAULT_SECONDS)
        except Exception as error:
            self._note = None
            self._add(Fact("Vault", "FAIL", f"The brief's note could not be written: {explain(error)}."))

    def _keep_new_for_tomorrow(self) -> None:
        """With no note, what is cut from the mail is told nowhere."""
        found = self._sheet.findings
        new = {entry.id for entry in found.new}
        found.told = [each for each in found.told if each not in new]

    def _save_files(self) -> bool:
        sheet, outbox = self._sheet, self._outbox
        html = outbox.file(sheet.date, ".html")
        try:
            outbox.save(html.with_suffix(".json"), sheet.model_dump_json(indent=1).encode())
            outbox.save(html, render.html(sheet, self._run.config, self._note).encode())
        except OSError as error:
            self._html = None
            text = f"{outbox.folder} cannot be written: {error.strerror}. Check free space and permissions."
            self._add(Fact("Outbox", "FAIL", text))
            return False
        self._html = html
        return True

    def _add(self, fact: Fact) -> None:
        sheet = self._sheet
        sheet.facts = [line for line in sheet.facts if (line.name, line.kind) != (fact.name, "delivery")]
        sheet.facts += lines("delivery", fact)
        sheet.resolved = [line for line in sheet.resolved if line.name != fact.name]
        self._history.date_issues(sheet)
        # It was worded before this was known.
        sheet.narration = sheet.narrator = ""
