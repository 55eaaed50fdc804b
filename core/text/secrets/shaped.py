"""Secrets that are known by their own shape, or by their place in a URL, a header or a command."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from core.text.secrets.values import QUOTED, VALUE, Secret, is_not_a_word, is_random, is_real

# Not inside a word. The last letter of an escape (\n, \u003d, %3D) is no part of one.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u00\w\w)|(?<=%[0-7][0-9A-F]))"
_PARAMETER = r"(?i)(?:[?&#]|&amp;|\\u0026)"
_IN_URL = r"=(?P<value>[\w%.~+/=-]{8,})"


class _Rule(NamedTuple):
    kind: str
    # Lower-case text that every match holds. Few texts have any, so few patterns are compiled or run.
    hints: tuple[str, ...]
    # The secret is the group named `value`.
    pattern: str
    accept: Callable[[str], bool]


def _token(kind: str, hints: str, pattern: str) -> _Rule:
    return _Rule(kind, tuple(hints.split()), rf"{_START}(?P<value>{pattern})", _is_not_a_sample)


def _is_not_a_sample(value: str) -> bool:
    return not re.search(r"(?i)x{8}|0{16}|your[-_][a-z]{3}|^sk-[a-z-]+$|^AKIA\w+EXAMPLE$", value)


def _option(programs: str, option: str, value: str = VALUE) -> _Rule:
    """A short option means a password only to some programs. The command may go on over several lines."""
    names = tuple(programs.split(", "))
    pattern = rf"\b(?:{'|'.join(names)})(?:[^\n|;]|(?<=\\)\n){{0,300}}?\s(?:{option}){value}"
    return _Rule("password or key", names, pattern, is_real)


_RULES = (
    _Rule(
        "private key",
        ("private key",),
        # A key that is cut off has no last line, so its body is matched by its look.
        r"(?P<value>-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[\s>+\"',-]|\\[rn]){0,40}+"
        r"(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{1,80}+))++"
        r"(?:[\w\s+/=>\"',\\-]{0,200}?-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?)",
        _is_not_a_sample,
    ),
    _token("AWS access key", "akia asia", r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    _token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{30,}"),
    _token("GitLab token", "glpat-", r"glpat-[\w-]{20,}"),
    _token("Slack token", "xox xapp-", r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,}"),
    _token("Slack webhook", "hooks.slack.com", r"https://hooks\.slack\.com/[a-z]+/[\w/]{20,}"),
    _token("Discord webhook", "/api/webhooks/", r"https://discord(?:app)?\.com/api/webhooks/\d+/[\w-]{20,}"),
    _token("Stripe key", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    _token("Anthropic key", "sk-ant-", r"sk-ant-[\w-]{20,}"),
    _token("OpenAI key", "sk-", r"sk-(?:(?:proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    _token("Google key", "aiza gocspx- ya29.", r"AIza[\w-]{30,}|(?:GOCSPX-|ya29\.)[\w-]{20,}"),
    _token("npm token", "npm_", r"npm_[A-Za-z0-9]{30,}"),
    _token("PyPI token", "pypi-age", r"pypi-AgE[\w-]{30,}"),
    _token("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{30,}"),
    _token("SendGrid key", "sg.", r"SG\.[\w-]{20,}+\.[\w-]{20,}"),
    _token("age key", "age-secret-key-", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    _token("JSON web token", "eyj", r"eyJ(?:(?![-_]eyJ)[\w-]){8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}"),
    _token("Telegram token", ":aa", r"(?:bot)?\d{8,10}:AA[\w-]{30,}"),
    _Rule(
        "password in a URL",
        ("://", r":\/\/"),
        r":\\?/\\?/[^\s/:@]{0,200}+:(?P<value>[^\s/\"'<>]{1,200})@[\w\[]",
        is_real,
    ),
    _Rule(
        "authorization header",
        ("authorization", "bearer "),
        r"(?i)(?:authorization[\\\"'\]]{0,3} ?[:=] ?[\\\"']{0,2}(?:basic|bearer|token|bot|apikey)"
        r"|\bbearer(?= \S{20})) (?P<value>[\w.~+/=-]{8,})",
        lambda value: is_real(value) and not re.fullmatch(r"[A-Z_]+|[a-z_.-]+", value),
    ),
    _Rule(
        "key in a URL",
        ("token=", "key=", "secret=", "sig=", "signature=", "password="),
        rf"{_PARAMETER}(?:[\w-]{{0,20}}(?:token|secret|signature|password|api_?key)|sig){_IN_URL}",
        is_not_a_word,
    ),
    _Rule(
        "key in a URL",
        ("key=", "auth=", "code=", "session=", "sessionid="),
        rf"{_PARAMETER}(?:(?:[\w-]{{0,20}}[-_])?key|auth|code|session(?:id)?){_IN_URL}",
        lambda value: len(value) >= 16 and is_random(value) and is_real(value),
    ),
    _option(
        "curl, smbclient",
        r"-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =]",
        rf"{QUOTED}?[^\s:%\"']{{0,100}}+[:%](?!//)(?P<value>[^\s\"'`\\]{{4,200}})",
    ),
    _option("mysql, mariadb, 7z, unrar", "-p"),
    _option("htpasswd", r"-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S{1,200} \S{1,100} "),
    _option("net use", r"/user:\S{1,100} "),
    _Rule(
        "password or key",
        ("sudo -s", "--password-stdin"),
        rf"\becho (?:-n )?{VALUE}[\"']? ?\| ?(?:sudo -S|[^\n|]{{1,200}}--password-stdin)",
        is_real,
    ),
    _option("sshpass", "-p ?"),
    _option("docker login, podman login, registry login, az login, oc login, mongo", "-p (?!-)"),
    _option("redis-cli", "-a (?!-)"),
    _option("sqlcmd, zip, unzip, ipmitool, mosquitto_", "-P (?!-)"),
    _option("ldapsearch, ldapadd, ldapmodify", "-w (?!-)"),
    _Rule(
        "password or key",
        ("identified by", "securestring"),
        rf"(?i)(?:identified by|ConvertTo-SecureString(?: -String)?) (?=[\"']){VALUE}",
        is_real,
    ),
)


def find(text: str, lowered: str) -> Iterator[Secret]:
    for rule in _RULES:
        for hint in rule.hints:
            if hint in lowered:
                for match in re.finditer(rule.pattern, text):
                    if rule.accept(match["value"]):
                        yield Secret(rule.kind, *match.span("value"))
                break
