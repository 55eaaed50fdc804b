"""The `mail` section, from flags or from three questions."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cli.init.dialogue import Dialogue
from cli.init.places import written
from core import macos
from core.config.brief import MailConfig
from core.errors import UsageError
from core.loopback import is_loopback

# Domains whose SMTP server takes STARTTLS on the usual port, with an app password.
PROVIDERS = {
    "gmail.com": "smtp.gmail.com",
    "icloud.com": "smtp.mail.me.com",
    "me.com": "smtp.mail.me.com",
    "fastmail.com": "smtp.fastmail.com",
}


def mail_settings(options: dict[str, Any], talk: Dialogue) -> dict[str, Any]:
    mail = {
        option.removeprefix("mail_"): written(value) if isinstance(value, Path) else value
        for option, value in options.items()
        if value
    }
    if mail:
        if problem := _problem(_completed(mail)):
            raise UsageError(f"The --mail options: {problem}.")
        return {"mail": _completed(mail)}
    while mail := _ask(talk):
        if not (problem := _problem(mail)):
            return {"mail": mail}
        talk.say(f"{problem}.")
    return {}


def _ask(talk: Dialogue) -> dict[str, Any]:
    address = talk.ask("Address for the morning brief (empty: only a vault note)")
    if not address:
        return {}
    mail: dict[str, Any] = {"to": address}
    domain = address.rpartition("@")[2].lower()
    # A Mac's own sendmail takes every message, and seldom delivers one.
    usual = PROVIDERS.get(domain, f"smtp.{domain}" if macos.is_mac() and "@" in address else "sendmail")
    host, _, port = talk.ask("SMTP server as HOST or HOST:PORT, or sendmail", usual).partition(":")
    if host != "sendmail":
        mail |= {"host": host} | ({"port": int(port) if port.isdecimal() else port} if port else {})
        if command := talk.ask("A command that prints its password, such as `pass show mail` (empty: none)"):
            mail["password_command"] = command
    return _completed(mail)


def _completed(mail: dict[str, Any]) -> dict[str, Any]:
    # A relay on this machine seldom has a certificate, and nothing crosses a wire to it.
    is_plain = is_loopback(mail.get("host", "")) and mail.get("port") not in (465, 587)
    return mail | {"security": "none"} if is_plain and "security" not in mail else mail


def _problem(mail: dict[str, Any]) -> str:
    try:
        MailConfig.model_validate(mail)
    except ValidationError as error:
        first = error.errors()[0]
        return ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
    return ""
