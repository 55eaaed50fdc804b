"""`draft`: writes a follow-up for one item, or one nudge for a person, as an .eml. Nothing here can send."""

import re
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from assistant.draft import wording
from assistant.draft.addressing import address_of, header_text, own_address, recipients, source_headers
from core import clock, state
from core.config import Config
from core.errors import UsageError
from core.files import write_file
from core.run import Run
from core.text.markdown import note_name
from core.text.phrases import count, shorten
from core.vault import numbered
from facts.names import same_person
from review import queue
from review.people import People
from review.queue import checklist

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


def draft(run: Run, item_id: str) -> str:
    config = run.config
    checklist.sync(run)
    item = queue.find(run.db, item_id, config.vault)
    if item.flag and not item.approved:
        raise UsageError(
            f"{item.id} waits for approval ({item.flag}). Run `nightlanes approve {item.id}` first."
        )
    if item.state == "dismissed":
        raise UsageError(f"{item.id} was dismissed. Run `nightlanes reopen {item.id}` first.")
    source = source_headers(item)
    to, cc = recipients(config, item, source)
    subject = f"Follow-up: {shorten(wording.task_of(item), 70)}"
    if source:
        subject = "Re: " + re.sub(r"(?i)^(?:re: *)+", "", source["Subject"])
    return _save(run, item.id, _compose(config, to, cc, subject, wording.follow_up(config, item, to), source))


def nudge(run: Run, name: str) -> str:
    config = run.config
    checklist.sync(run)
    people = People(run.db, config)
    fitting = people.fullest(name)
    if len(fitting) > 1:
        raise UsageError(f"“{name}” may be {' or '.join(fitting)}. Give the full name.")
    if not fitting:
        raise UsageError(f"Nobody in the queue is called “{name}”. `nightlanes queue` lists the owners.")
    person = people.named(name)
    if any(same_person(me, person.name) for me in config.me):
        raise UsageError(f"{person.name} is you. `nightlanes queue` lists your own tasks.")
    # Nobody is nudged for what a later source says is over, or the user has put off.
    owed = [item for item in person.owes if not (item.looks or item.is_snoozed)]
    if not owed:
        raise UsageError(f"{person.name} owes nothing, apart from what looks over or is snoozed.")
    owing = [item for item in person.is_owed if item.is_mine(config) and not item.looks]
    to = address_of(config, person.name, [*person.owes, *person.is_owed])
    about = shorten(wording.task_of(owed[0]), 70) if len(owed) == 1 else count(len(owed), "open task")
    body = wording.nudge(config, person.name, owed, owing)
    return _save(run, note_name(person.name), _compose(config, to, [], f"Follow-up: {about}", body, {}))


def _save(run: Run, name: str, message: EmailMessage) -> str:
    config = run.config
    if config.drafts.folder:
        config.drafts_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    else:
        state.private_folder(config.state, config.drafts_folder.name)
    # An earlier draft may have been edited.
    first = config.drafts_folder / f"{clock.today()} {name}.eml"
    path = next(path for path in numbered(first) if not path.exists())
    write_file(path, message.as_bytes(), mode=0o600)
    run.outcome.extra["draft"] = str(path)
    summary = f"Wrote {path}. Nothing was sent."
    if not message["To"]:
        summary += " It has no recipient: fill one in, or list the person under `drafts.addresses`."
    run.outcome.text = summary
    return summary


def _compose(
    config: Config, to: list[Address], cc: list[Address], subject: str, body: str, source: dict[str, str]
) -> EmailMessage:
    message = EmailMessage(policy.SMTP)
    sender = own_address(config, source)
    for name, addresses in (("From", [sender] if sender else []), ("To", to), ("Cc", cc)):
        if addresses:
            message[name] = addresses
    message["Subject"] = header_text(subject)
    message["Date"] = format_datetime(clock.now())
    message["Message-ID"] = make_msgid(domain=sender.domain if sender else "localhost")
    if parent := _MESSAGE_ID.findall(source.get("Message-ID", ""))[:1]:
        thread = _MESSAGE_ID.findall(source["References"] or source["In-Reply-To"])
        # Set raw, as the library would encode a long id, and mail programs would not match it.
        message.set_raw("In-Reply-To", parent[0])
        message.set_raw("References", "\n ".join([*thread[-20:], *parent]))
    # Mail programs open such a file for editing, not as a received mail.
    message["X-Unsent"] = "1"
    message.set_content(body, cte="quoted-printable")
    message.policy = policy.SMTP.clone(refold_source="none")
    return message
