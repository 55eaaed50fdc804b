"""The mail channel, and the one door for mail: SMTP with verified TLS, or a local sendmail."""

import os
import shlex
import shutil
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import certifi

from brief.delivery.channel import DeliveryError, Receipt, Refused
from brief.delivery.message import bare
from core import process
from core.config.brief import MailConfig
from core.deadline import within
from core.loopback import is_loopback
from core.text.decoding import decode
from core.text.phrases import shorten

# RFC 5321, 4.5.3.2.6. A server that is slow to confirm has mostly taken the mail: giving up doubles it.
CONFIRM_SECONDS = 600
CHECK_SECONDS = 20
# Cron's PATH has no sbin.
SENDMAIL_FOLDERS = ["/usr/sbin", "/usr/lib"]


class Mail:
    name = "mail"
    verb = "mailed"

    def __init__(self, config: MailConfig) -> None:
        self._config = config
        self._sender = bare(config.sender)
        self._recipients = [bare(address) for address in config.to]

    def send(self, message: bytes) -> Receipt:
        with _explained(self._config):
            return self._by_smtp(message) if self._config.host else self._by_sendmail(message)

    def check(self) -> str:
        mail = self._config
        if not mail.host:
            return f"Mail is handed to {_sendmail(mail)}, which does not say whether it arrives."
        with _explained(mail), _session(mail, min(mail.timeout, CHECK_SECONDS)):
            security = "no encryption" if mail.encryption == "none" else "verified TLS"
            return f"{mail.host}:{mail.smtp_port} answers, with {security}."

    def _by_smtp(self, message: bytes) -> Receipt:
        with _session(self._config, self._config.timeout) as smtp:
            assert smtp.sock
            smtp.sock.settimeout(CONFIRM_SECONDS)
            refused = within(CONFIRM_SECONDS, lambda: smtp.sendmail(self._sender, self._recipients, message))
        reached = ", ".join(to for to in self._config.to if bare(to) not in refused)
        warning = f"The server refused {_refusals(refused)}. Check `mail.to`." if refused else ""
        return Receipt(f"Mailed to {reached}", warning)

    def _by_sendmail(self, message: bytes) -> Receipt:
        command = [str(_sendmail(self._config)), "-i", "-f", self._sender, "--", *self._recipients]
        done = process.run(command, timeout=CONFIRM_SECONDS, stdin=message.replace(b"\r\n", b"\n"))
        if done.code:
            raise DeliveryError(f"{command[0]} ended with code {done.code}: {shorten(done.err, 200)}")
        return Receipt(f"Handed to sendmail for {', '.join(self._config.to)}")


@contextmanager
def _explained(mail: MailConfig) -> Iterator[None]:
    server = f"{mail.host}:{mail.smtp_port}" if mail.host else "sendmail"
    try:
        yield
    except process.ProcessError as error:
        raise DeliveryError(f"{error}.") from None
    except smtplib.SMTPDataError as error:
        raise Refused(f"{server} {_explain(error)}.") from None
    except (OSError, ValueError) as error:
        raise DeliveryError(f"{server} {_explain(error)}.") from None


def _explain(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that cannot be trusted ({error.verify_message}). "
                "Check `mail.host`, or name your own authority in `mail.ca_file`"
            )
        case smtplib.SMTPAuthenticationError():
            return (
                f"refused the login ({_answer(error.smtp_code, error.smtp_error)}). "
                "Check `mail.user` and the password; Gmail and iCloud need an app password"
            )
        case smtplib.SMTPRecipientsRefused():
            return f"refused {_refusals(error.recipients)}. Check `mail.to`, and whether it needs a login"
        case smtplib.SMTPResponseException():
            return f"answered {_answer(error.smtp_code, error.smtp_error)}"
        case UnicodeError():
            return "cannot be given a name, address or password with letters outside ASCII"
    why = str(error).rstrip(".") or "no answer in time"
    return f"could not be used: {why}. Check `mail.host`, `mail.port` and `mail.security`"


def _answer(code: int, said: bytes | str) -> str:
    text = said.decode(errors="replace") if isinstance(said, bytes) else said
    return f"{code} {shorten(text, 200).rstrip('.')}"


def _refusals(answers: dict[str, tuple[int, bytes]]) -> str:
    return ", ".join(f"{address} ({_answer(*answer)})" for address, answer in answers.items())


@contextmanager
def _session(mail: MailConfig, seconds: float) -> Iterator[smtplib.SMTP]:
    # A socket's timeout covers neither the name look-up nor a server that drips.
    with closing(within(seconds, lambda: _log_in(mail, seconds))) as smtp:
        yield smtp
        # The message is accepted by now, so a rude goodbye must not make it go twice.
        with suppress(OSError):
            smtp.putcmd("quit")


def _log_in(mail: MailConfig, seconds: float) -> smtplib.SMTP:
    host, password = mail.host or "", _password(mail, seconds)
    if password and mail.encryption == "none" and not is_loopback(host):
        raise DeliveryError("The password is not sent unencrypted: set `mail.security` to starttls or tls.")
    # Any name spares a look-up of this machine's own, which stalls on many laptops.
    if mail.encryption == "tls":
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(
            host, mail.smtp_port, "localhost", timeout=seconds, context=_trust(mail)
        )
    else:
        smtp = smtplib.SMTP(host, mail.smtp_port, "localhost", timeout=seconds)
    with ExitStack() as on_error:
        on_error.callback(smtp.close)
        assert smtp.sock
        # Relays refuse "localhost". RFC 5321, 4.1.4: a machine without a public name gives its address.
        address = smtp.sock.getsockname()[0].partition("%")[0]
        smtp.local_hostname = f"[IPv6:{address}]" if ":" in address else f"[{address}]"
        if mail.encryption == "starttls":
            smtp.starttls(context=_trust(mail))
        smtp.ehlo_or_helo_if_needed()
        if password:
            smtp.login(mail.user or bare(mail.sender), password)
        on_error.pop_all()
    return smtp


def _trust(mail: MailConfig) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=mail.ca_file)
    except OSError as error:
        raise DeliveryError(f"`mail.ca_file`: {mail.ca_file} cannot be read: {error.strerror}.") from None
    if not mail.ca_file:
        # The Python from python.org comes with no authorities on a Mac.
        context.load_verify_locations(certifi.where())
    return context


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
        raise DeliveryError(f"There is no mail password: {trouble}.")
    # Password managers print other fields after the first line.
    return text.strip().splitlines()[0]


def _sendmail(mail: MailConfig) -> Path:
    folders = os.pathsep.join([*os.get_exec_path(), *SENDMAIL_FOLDERS])
    found = shutil.which(mail.sendmail or "sendmail", path=folders)
    if not found:
        raise DeliveryError(
            f"{mail.sendmail or 'sendmail'} was not found. Name an SMTP server in `mail.host`."
        )
    return Path(found)
