"""A brief as the outbox keeps it and every channel gets it: an e-mail message."""

from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from typing import NamedTuple

from core import clock
from core.config.brief import MailConfig
from core.text.phrases import one_line

STATUS = "X-Nightlanes-Status"


class Contents(NamedTuple):
    subject: str
    status: str
    text: str


def compose(mail: MailConfig | None, contents: Contents, html: str = "") -> bytes:
    # Seven bits survive every relay.
    message = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    # The parser would decode "=?", and so let a source's text bring a line break into the header.
    message["Subject"] = one_line(contents.subject).replace("=?", "= ?")
    message["From"] = mail.sender if mail else "nightlanes@localhost"
    message["To"] = ", ".join(mail.to) if mail else "you@localhost"
    message["Date"] = format_datetime(clock.now())
    message["Message-ID"] = make_msgid(domain=bare(message["From"]).partition("@")[2] or "localhost")
    message["Auto-Submitted"] = "auto-generated"
    message[STATUS] = contents.status
    message.set_content(contents.text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message.as_bytes()


def contents_of(data: bytes) -> Contents:
    message = message_from_bytes(data, policy=policy.default)
    plain = message.get_body(("plain",))
    text = plain.get_content().replace("\r\n", "\n") if plain else ""
    return Contents(str(message.get("Subject", "")), str(message.get(STATUS, "")), text)


def bare(address: str) -> str:
    return parseaddr(address)[1]
