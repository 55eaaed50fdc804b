"""`init`: finds the vault and the models, writes a short config, and tries it."""

import os
import shlex
from pathlib import Path
from typing import Any

from brief.delivery.channel import DeliveryError
from brief.delivery.mail import Mail
from brief.delivery.message import Contents, compose
from cli.init import config_text, models, places, trial
from cli.init.dialogue import Dialogue
from cli.init.download import download_builtins
from cli.init.mail_settings import mail_settings
from core.config import Config
from core.config.load import config_path, load, parse
from core.errors import Failed, UsageError
from core.files import staged
from core.run import Outcome
from core.text.phrases import count

TEST_MAIL = Contents(
    "Nightlanes: test message", "TEST", "Mail works. The morning brief will arrive at this address.\n"
)


def init(
    name: str,
    config_file: Path | None,
    *,
    yes: bool,
    download: bool | None,
    vault: Path | None,
    meetings: list[Path],
    repo: list[Path],
    inbox: Path | None,
    bookmarks: bool,
    me: list[str],
    server: list[str],
    worker: str | None,
    builtin: bool,
    self_review: bool,
    **mail_options: Any,
) -> Outcome:
    file = config_path(config_file)
    talk = Dialogue(asks=not yes)
    if download and file.exists():
        names = download_builtins(load(config_file), talk)
        return Outcome(
            name, summary=f"{count(len(names), 'builtin model')} on disk. The config is unchanged."
        )
    _refuse_to_overwrite(file)

    vault = places.choose_vault(vault, talk)
    settings: dict[str, Any] = {"vault": places.written(vault)}
    settings |= places.choose_lanes(vault, meetings, repo, me, talk)
    settings |= places.choose_inbox(inbox, bookmarks, talk)
    settings |= models.choose(server, worker, builtin, self_review, talk)
    settings |= mail_settings(mail_options, talk)
    text = config_text.render(settings)
    config = parse(text, file)
    if config.ingest:
        config.ingest.inbox.mkdir(parents=True, exist_ok=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    with staged(file, text.encode(), mode=0o600):
        _refuse_to_overwrite(file)

    troubles = _try_out(config, download is not False, talk)
    program = f"nightlanes --config {shlex.quote(str(file))}" if config_file else "nightlanes"
    onward = f"Next: `{program} night` runs a night now, and `{program} schedule --install` one every night."
    summary = " ".join([f"Wrote {file}.", *(troubles or [onward])])
    outcome = Outcome(name, "held" if troubles else "ok", summary)
    outcome.extra = {"config": str(file), "notes": talk.said}
    return outcome


def _refuse_to_overwrite(file: Path) -> None:
    if os.path.lexists(file):
        raise UsageError(
            f"{file} exists, and is left as it is. Edit it, or name a new file with --config. "
            "`nightlanes doctor` checks it, and `nightlanes init --download` fetches its builtin models."
        )


def _try_out(config: Config, download: bool, talk: Dialogue) -> list[str]:
    """Return what does not work yet. The config stays, whatever happens here."""
    troubles = []
    try:
        if download:
            download_builtins(config, talk, ask=True)
        talk.say(trial.run_trial(config, talk))
    except Failed as error:
        troubles.append(f"{str(error).rstrip('.')}.")
    if config.mail:
        try:
            receipt = Mail(config.mail).send(compose(config.mail, TEST_MAIL))
            talk.say(f"Test message: {receipt.summary}.")
            if receipt.warning:
                troubles.append(receipt.warning)
        except DeliveryError as error:
            troubles.append(f"The test mail was not sent: {error}")
    return troubles
