"""`draft`: writes a follow-up or a reply for a queue item, as an .eml. Nothing here can send.

Code writes every word, around the claim and the quote that passed the gate.
"""

import re
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, getaddresses, make_msgid

from core import clock, state
from core.config import Config
from core.errors import Failed, UsageError
from core.files import write_file
from core.run import Run
from core.text.phrases import one_line, shorten
from core.vault import numbered
from facts.formats import READERS
from facts.names import same_person
from facts.readers import read_source
from facts.readers.mail import headers_at
from facts.source import UnreadableSource
from facts.words import overlap
from review import queue
from review.queue import Item, checklist
from review.quotes import Quotable

# The share of a task's words from which its quote needs no explaining.
QUOTE_SAYS_IT = 0.7

_ADDRESS = re.compile(r"[\w.+'=%-]+@[A-Za-z0-9.-]+", re.ASCII)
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
        raise UsageError(f"{item.id} was dismissed. Reopen it in {checklist.path(config)} first.")
    message = _compose(config, item, _source_headers(item))
    if config.drafts.folder:
        config.drafts_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    else:
        state.private_folder(config.state, config.drafts_folder.name)
    # An earlier draft may have been edited.
    first = config.drafts_folder / f"{clock.today()} {item.id}.eml"
    path = next(path for path in numbered(first) if not path.exists())
    write_file(path, message.as_bytes(), mode=0o600)
    run.outcome.extra["draft"] = str(path)
    summary = f"Wrote {path}. Nothing was sent."
    if not message["To"]:
        summary += " It has no recipient: fill one in, or list the person under `drafts.addresses`."
    run.outcome.text = summary
    return summary


def _source_headers(item: Item) -> dict[str, str]:
    """Return the headers of the mail that the item is from; none if it is not from a mail."""
    path = item.path
    if not path or (path.name != "mbox" and READERS.get(path.suffix.lower()) != "mail"):
        return {}
    try:
        # By the quote, since its line number moves to another message when a mailbox changes.
        lines = read_source(path).lines
        said = [line for line in lines if line.speaker == (item.speaker or "") or "\n" in item.quote]
        span = Quotable(said).locate(item.quote, item.lines)
        if span is None:
            raise UnreadableSource("no longer holds the quote.")
        return headers_at(path, said[span[0]].number)
    except UnreadableSource as error:
        raise Failed(f"The mail to reply to cannot be used: {path} {error}") from None


def _compose(config: Config, item: Item, source: dict[str, str]) -> EmailMessage:
    message = EmailMessage(policy.SMTP)
    sender = _sender(config, source)
    to, cc = _recipients(config, item, source)
    for name, addresses in (("From", [sender] if sender else []), ("To", to), ("Cc", cc)):
        if addresses:
            message[name] = addresses
    subject = f"Follow-up: {shorten(_task(item), 70)}"
    if source:
        subject = "Re: " + re.sub(r"(?i)^(?:re: *)+", "", source["Subject"])
    message["Subject"] = _header_text(subject)
    message["Date"] = format_datetime(clock.now())
    message["Message-ID"] = make_msgid(domain=sender.domain if sender else "localhost")
    if parent := _MESSAGE_ID.findall(source.get("Message-ID", ""))[:1]:
        thread = _MESSAGE_ID.findall(source["References"] or source["In-Reply-To"])
        # Set raw, as the library would encode a long id, and mail programs would not match it.
        message.set_raw("In-Reply-To", parent[0])
        message.set_raw("References", "\n ".join([*thread[-20:], *parent]))
    # Mail programs open such a file for editing, not as a received mail.
    message["X-Unsent"] = "1"
    message.set_content(_body(config, item, to), cte="quoted-printable")
    message.policy = policy.SMTP.clone(refold_source="none")
    return message


def _sender(config: Config, source: dict[str, str]) -> Address | None:
    """The person's own address: the one that the mail reached, or else the one that the brief goes to."""
    involved = _addresses(*(source.get(name, "") for name in ("From", "To", "Cc")))
    own = [address for address in involved if _is_me(config, address)]
    return next(iter(own + _addresses(*config.mail.to[:1] if config.mail else [])), None)


def _recipients(config: Config, item: Item, source: dict[str, str]) -> tuple[list[Address], list[Address]]:
    """Return To and Cc. The owner's name only chooses among addresses that the headers or config give."""
    if source:
        authors = _addresses(source["From"])
        by_me = any(_is_me(config, address) for address in authors)
        to = _addresses(source["To"]) if by_me else _addresses(source["Reply-To"]) or authors
        # The one who is to do it must see the reply; the rest of a long list need not.
        cc = [
            each
            for each in _addresses(source["To"], source["Cc"])
            if same_person(item.owner, each.display_name)
        ]
        named = {address.addr_spec.lower() for address in to}
        cc = [each for each in cc if each.addr_spec.lower() not in named and not _is_me(config, each)]
        return [address for address in to if not _is_me(config, address)], cc
    person = item.speaker if item.is_mine(config) else item.owner
    known = {address: name for name, address in config.drafts.addresses.items() if same_person(person, name)}
    # With two Danas, a guess could send the quote to the wrong one.
    found = _addresses(*known) if len(known) == 1 else []
    named_after = [
        Address(each.display_name or one_line(*known.values()), addr_spec=each.addr_spec) for each in found
    ]
    return [address for address in named_after if not _is_me(config, address)], []


def _addresses(*headers: str) -> list[Address]:
    return [
        Address(_header_text(name), *address.split("@"))
        for header in headers
        for name, address in getaddresses([header])
        if _ADDRESS.fullmatch(address)
    ]


def _header_text(text: str) -> str:
    # The library would decode "=?", and so let a source's text bring a line break into the header.
    return one_line(text).replace("=?", "= ?")


def _is_me(config: Config, address: Address) -> bool:
    own = {each.addr_spec.lower() for each in _addresses(*config.mail.to[:1])} if config.mail else set()
    return address.addr_spec.lower() in own or any(same_person(me, address.display_name) for me in config.me)


def _body(config: Config, item: Item, to: list[Address]) -> str:
    # Directories write "Reyes, Dana".
    reader = to[0].display_name if len(to) == 1 else "" if to or item.is_mine(config) else item.owner or ""
    greeting = " ".join(["Hi", *reader.rpartition(", ")[2].split()[:1]]) + ","
    said_by = "I" if any(same_person(me, item.speaker or "") for me in config.me) else item.speaker
    said_by = "you" if same_person(said_by, reader) else said_by
    day = f"{item.source_date.day} {item.source_date:%B}"
    opening = f"On {day}, {one_line(said_by)} said:" if said_by else f"From my notes of {day}:"
    quote = "\n".join(f"> {one_line(line)}" for line in item.quote.splitlines())
    blocks = [greeting, f"{opening}\n{quote}"] if quote else [greeting]
    # A quote such as "Sure, I'll do that" does not name the task, so the draft does.
    if overlap(_task(item), f"{item.owner or ''} {item.quote}") < QUOTE_SAYS_IT:
        blocks.append(f"I noted: {one_line(_task(item))}.")
    return "\n\n".join([*blocks, _point(config, item), "\n".join(["Thanks,", *config.me[:1]])]) + "\n"


def _task(item: Item) -> str:
    return item.claim.removeprefix(f"{item.owner}: ").rstrip(".")


def _point(config: Config, item: Item) -> str:
    mine = item.is_mine(config)
    if item.state == "done":
        return "This is done now." if mine else "I have this down as done."
    due = f"{item.due:%A} {item.due.day} {item.due:%B}" if item.due else ""
    if item.due and item.due < clock.today():
        return f"This was due on {due}. " + ("It is still on my list." if mine else "Where does it stand?")
    if mine:
        return f"This is on my list for {due}." if due else "This is on my list."
    return f"Is this still on track for {due}?" if due else "Where does this stand?"
