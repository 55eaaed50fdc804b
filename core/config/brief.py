"""The `mail` and `brief` sections."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from core.config.fields import CommandLine, Location, Names, Seconds, Section

ADDRESS = r"[\w.+'=%-]+(@[\w.-]+)?"


def _address(value: str) -> str:
    # A bare user name is for a local sendmail.
    if not (value.isprintable() and re.fullmatch(rf"{ADDRESS}|[^<>]*<{ADDRESS}>", value.strip())):
        raise ValueError(f"{value!r} is not an address: write it like me@example.com")
    return value


def _addresses(value: Any) -> Any:
    return [part.strip() for part in re.split("[,;]", value)] if isinstance(value, str) else value


Address = Annotated[str, AfterValidator(_address)]


class MailConfig(Section):
    to: Annotated[list[Address], BeforeValidator(_addresses), Field(min_length=1)]
    from_: Address | None = Field(default=None, alias="from")
    # Without a host, the brief is handed to the local sendmail.
    host: str | None = None
    port: int | None = Field(default=None, ge=1, le=65535)
    security: Literal["tls", "starttls", "none"] | None = None
    ca_file: Location | None = None
    user: str | None = None
    password_command: Names = []
    password_file: Location | None = None
    password_env: str | None = None
    sendmail: Location | None = None
    # For the password, the connection and the login together.
    timeout: Seconds = 30

    @property
    def sender(self) -> str:
        return self.from_ or self.to[0]

    @property
    def encryption(self) -> str:
        return self.security or ("tls" if self.port == 465 else "starttls")

    @property
    def smtp_port(self) -> int:
        return self.port or {"tls": 465, "starttls": 587, "none": 25}[self.encryption]

    @field_validator("security", mode="before")
    @classmethod
    def _as_providers_spell_it(cls, value: Any) -> Any:
        return value.lower().replace("ssl", "tls") if isinstance(value, str) else value

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        passwords = sum(map(bool, (self.password_command, self.password_file, self.password_env)))
        if passwords > 1 or (self.user and not passwords):
            raise ValueError("give one of `password_command`, `password_file` and `password_env`")
        if self.host and self.sendmail:
            raise ValueError("give either `host` (an SMTP server) or `sendmail` (a local program)")
        if not self.host and (passwords or self.port or self.security):
            raise ValueError("name the SMTP server under `host`")
        return self


class Rate(Section):
    """A price for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


def example_rates() -> dict[str, Rate]:
    return {
        "Small cloud model": Rate(input=1, output=5),
        "Large cloud model": Rate(input=5, output=25),
    }


class BriefConfig(Section):
    rates: dict[str, Rate] = Field(default_factory=example_rates)
    currency: str = "$"
    command: CommandLine | None = None
