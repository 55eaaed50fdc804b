"""The one door for mail: SMTP with verified TLS, or a local sendmail."""

import os
import shlex
import shutil
import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from pathlib import Path

from core import clock, process
from core.config import Config
from core.config.brief import MailConfig
from core.deadline import within
from core.errors import Held
from core.loopback import is_loopback
from core.text.decoding import decode
from core.text.phrases import one_line, shorten

SECONDS = 15
# Cron's PATH has no sbin.
SENDMAIL_FOLDERS = ["/usr/sbin", "/usr/lib"]


class MailError(Held):
    """The mail did not go. The message says why and what to do."""


def compose(mail: MailConfig | None, subject: str, text: str, html: str = "") -> EmailMessage:
    # Seven bits survive every relay.
    message = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    # The parser would decode "=?", and so let a source's text bring a line break into the header.
    message["Subject"] = one_line(subject).replace("=?", "= ?")
    message["From"] = mail.sender if mail else "nightlanes@localhost"
    message["To"] = ", ".join(mail.to) if mail else "you@localhost"
    message["Date"] = format_datetime(clock.now())
    message["Message-ID"] = make_msgid(domain=_bare(message["From"]).partition("@")[2] or "localhost")
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text, cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    return message


def send(mail: MailConfig, message: bytes, seconds: float = SECONDS) -> list[str]:
    """Hand a message over, or raise MailError. Return the addresses refused while others were accepted."""
    recipients = [_bare(address) for address in mail.to]
    refused: list[str] = []

    def by_smtp() -> None:
        with _session(mail, seconds) as smtp:
            refused.extend(smtp.sendmail(_bare(mail.sender), recipients, message))

    def by_sendmail() -> None:
        command = [str(_sendmail(mail)), "-i", "-f", _bare(mail.sender), "--", *recipients]
        done = process.run(command, timeout=seconds, stdin=message.replace(b"\r\n", b"\n"))
        if done.code:
            raise MailError(f"{command[0]} ended with code {done.code}: {shorten(done.err, 200)}")

    _attempt(mail, by_smtp if mail.host else by_sendmail, seconds)
    return refused


def send_test(config: Config) -> None:
    """Send a short message with the configured settings. Raises MailError."""
    if config.mail is None:
        raise MailError("The config has no `mail` section.")
    text = "Mail works. The morning brief will arrive at this address.\n"
    if refused := send(config.mail, compose(config.mail, "Nightlanes: test message", text).as_bytes()):
        raise MailError(f"The server refused {', '.join(refused)}. Check `mail.to`.")


def check(mail: MailConfig, seconds: float = SECONDS) -> str:
    """Connect and log in without sending. Return what was found, or raise MailError."""
    if not mail.host:
        return f"Mail is handed to {_sendmail(mail)}."

    def connect() -> None:
        with _session(mail, seconds):
            pass

    _attempt(mail, connect, seconds)
    security = "no encryption" if mail.encryption == "none" else "verified TLS"
    return f"{mail.host}:{mail.smtp_port} answers, with {security}."


def _attempt(mail: MailConfig, action: Callable[[], None], seconds: float) -> None:
    server = f"{mail.host}:{mail.smtp_port}" if mail.host else "sendmail"
    try:
        # A socket's timeout covers neither the name look-up nor a server that drips.
        within(seconds, action)
    except process.ProcessError as error:
        raise MailError(f"{error}.") from None
    except (OSError, ValueError) as error:
        raise MailError(f"{server} {_explain(error)}.") from None


def _explain(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that cannot be trusted ({error.verify_message}). "
                "Check `mail.host`, or name your own authority in `mail.ca_file`"
            )
        case smtplib.SMTPAuthenticationError():
            return (
                "refused the login. Check `mail.user` and the password; Gmail and iCloud need an app password"
            )
        case smtplib.SMTPRecipientsRefused():
            return f"refused {', '.join(error.recipients)}. Check `mail.to`, and whether it needs a login"
        case smtplib.SMTPResponseException():
            said = error.smtp_error
            text = said.decode(errors="replace") if isinstance(said, bytes) else said
            return f"answered {error.smtp_code} {shorten(text, 200).rstrip('.')}"
        case UnicodeError():
            return "cannot be given a name, address or password with letters outside ASCII"
    why = str(error).rstrip(".") or "no answer in time"
    return f"could not be used: {why}. Check `mail.host`, `mail.port` and `mail.security`"


@contextmanager
def _session(mail: MailConfig, seconds: float) -> Iterator[smtplib.SMTP]:
    host, password = mail.host or "", _password(mail, seconds)
    if password and mail.encryption == "none" and not is_loopback(host):
        raise MailError("The password is not sent unencrypted: set `mail.security` to starttls or tls.")
    # Naming ourselves spares a look-up of this machine's name, which stalls on many laptops.
    if mail.encryption == "tls":
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(
            host, mail.smtp_port, "localhost", timeout=seconds, context=_trust(mail)
        )
    else:
        smtp = smtplib.SMTP(host, mail.smtp_port, "localhost", timeout=seconds)
    with closing(smtp):
        if mail.encryption == "starttls":
            smtp.starttls(context=_trust(mail))
        smtp.ehlo_or_helo_if_needed()
        if password:
            smtp.login(mail.user or _bare(mail.sender), password)
        yield smtp
        # The message is accepted by now, so a rude goodbye must not make it go twice.
        with suppress(OSError):
            smtp.putcmd("quit")


def _trust(mail: MailConfig) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=mail.ca_file)
    except OSError as error:
        raise MailError(f"`mail.ca_file`: {mail.ca_file} cannot be read: {error.strerror}.") from None


def _password(mail: MailConfig, seconds: float) -> str:
    if mail.password_env:
        text = os.environ.get(mail.password_env)
        trouble = f"${mail.password_env} is not set. Cron sees only the variables set in the crontab"
    elif mail.password_file:
        try:
            text, trouble = decode(mail.password_file.read_bytes()), f"{mail.password_file} is empty"
        except OSError as error:
            text, trouble = "", f"{mail.password_file}: {error.strerror}"
    elif command := mail.password_command:
        words = shlex.split(command[0]) if len(command) == 1 else command
        done = process.run([os.path.expanduser(word) for word in words], timeout=seconds)  # noqa: PTH111
        text = "" if done.code else done.text
        trouble = f"{words[0]} gave none and ended with code {done.code}"
    else:
        return ""
    if not text or not text.strip():
        raise MailError(f"There is no mail password: {trouble}.")
    # Password managers print other fields after the first line.
    return text.strip().splitlines()[0]


def _sendmail(mail: MailConfig) -> Path:
    folders = os.pathsep.join([*os.get_exec_path(), *SENDMAIL_FOLDERS])
    found = shutil.which(mail.sendmail or "sendmail", path=folders)
    if not found:
        raise MailError(f"{mail.sendmail or 'sendmail'} was not found. Name an SMTP server in `mail.host`.")
    return Path(found)


def _bare(address: str) -> str:
    return parseaddr(address)[1]
