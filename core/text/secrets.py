"""Find and mask credentials in text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

MASK = "[masked]"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


class _Rule(NamedTuple):
    kind: str
    # Lower-case text that every match holds. Few texts have any, so few patterns are compiled or run.
    hints: tuple[str, ...]
    # The secret is the group named `value`.
    pattern: str
    accept: Callable[[re.Match[str]], bool]


_PLACEHOLDER = (
    r"(?i)^[$%<{\[(*&~/]|^\.\.?/|\$\{|\{\{|x{4}|\*{3}|\.{3}|…|•|your[-_ ]|[-_]here$|example|placeholder"
    r"|change[-_ ]?me|replace[-_ ]?me|redacted|dummy|^(?:my|the|test|fake|some)?[-_]?"
    r"(?:pass|password|passwd|pwd|secret|token|key|api[-_]?key)(?:_\w{1,2})?$"
    r"|^(?:none|null|true|false|required|hidden)$"
)
# A password may begin with a sign that also begins a variable or a path.
_ODD_PASSWORD = r"[$%*&~](?=[^\s({/]*\d)(?=[^\s({/]*[a-z])[^\s({/$%_]{7,}"
_CODE = (
    r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_.]+[),].*|_[A-Za-z_]+"
    r"|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|\w+://.*"
)
_WORDS = r"[A-Za-z]+(?:[-_/'’ ]+[A-Za-z]+)*"
_MEASURE = r"(?i)\d{1,3}[-+]?[a-z-]*|-?[\d.]+[-/:.][\d/:.-]+|(?:sha|md|base|aes|utf|argon|pbkdf)-?\d+[a-z-]*"


def _is_real(match: re.Match[str]) -> bool:
    value = match["value"]
    return len(set(value)) > 2 and bool(
        not re.search(_PLACEHOLDER, value) or re.fullmatch(_ODD_PASSWORD, value)
    )


def _is_not_a_word(match: re.Match[str]) -> bool:
    value = match["value"]
    if re.fullmatch(_WORDS, value):
        # Random letters change case far more often than words do.
        return len(re.findall(r"[a-z][A-Z]", value)) * 5 > len(value) >= 16 and _is_real(match)
    return _is_real(match) and not re.fullmatch(_CODE, value) and not re.fullmatch(_MEASURE, value)


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value = match["value"]
    if not match["name"].lower().startswith("p"):
        # "Token" and "secret" also name harmless things, so the value must look made by a machine.
        return len(value) >= 8 and " " not in value and _is_not_a_word(match)
    if match["quote"]:
        is_prose = " " in value and match["name"].lower() != "passphrase"
        return _is_real(match) and not is_prose and not re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value)
    if match["name"].isupper() and match["sign"] == "=":
        return _is_real(match) and not re.fullmatch(_CODE, value)
    return _is_not_a_word(match)


def _is_spoken_secret(match: re.Match[str]) -> bool:
    if match["quote"]:
        return _is_real(match)
    return bool(re.search(r"[\d!@#$%^&*+=]", match["value"])) and _is_not_a_word(match)


def _token(kind: str, hints: str, pattern: str) -> _Rule:
    return _Rule(kind, tuple(hints.split()), rf"(?<![A-Za-z0-9_-])(?P<value>{pattern})", _is_not_a_sample)


def _is_not_a_sample(match: re.Match[str]) -> bool:
    return not re.search(r"(?i)x{8}|0{16}|your[-_][a-z]{3}|^sk-[a-z-]+$", match["value"])


# In quotes, all up to the closing one. Bare, up to a space, without the sentence's own punctuation.
_VALUE = (
    r"""(?P<quote>["'`“‘])?(?P<value>(?(quote)[^"'`”’\r\n]{4,500}+(?=["'`”’])"""
    r"""|[^\s"'`“‘=](?:(?!&\w{1,30}=)[^\s"'`]){2,500}[^\s"'`.,;:?)\]}&]))"""
)
_NAME = (
    r"(?P<name>pass(?:word|wd|phrase|code)|(?<=_)pass|pwd|secret(?:[-_]?key(?:_base)?)?|token"
    r"|(?:api|access|account|private|encryption|signing|license)[-_ ]?key)"
)
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key")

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
    _token("JSON web token", "eyj", r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}"),
    _Rule(
        "password in a URL", ("://",), r"://[^\s/:@]{0,200}+:(?P<value>[^\s/\"'<>]{1,200})@[\w\[]", _is_real
    ),
    _Rule(
        "authorization header",
        ("authorization", "bearer "),
        r"(?i)(?:authorization[\"'\]]{0,2} ?[:=] ?[\"']?(?:basic|bearer|token)|\bbearer(?= \S{20})) "
        r"(?P<value>[\w.~+/=-]{8,})",
        lambda match: _is_real(match) and not re.fullmatch(r"[A-Z_]+|[a-z_.-]+", match["value"]),
    ),
    _Rule(
        "key in a URL",
        ("token=", "key=", "secret=", "sig=", "signature=", "password="),
        r"(?i)[?&](?:[\w-]{0,20}(?:token|secret|signature|password|api_?key)|sig)=(?P<value>[\w%.~+/=-]{8,})",
        _is_not_a_word,
    ),
    _Rule(
        "password or key",
        _NAME_HINTS,
        rf"(?i){_NAME}[\"'*\]]{{0,2}}(?:: ?str)?(?P<sign>[ \t]{{0,20}}(?:=>|:=|[:=])(?:\*\*)?[ \t]{{0,20}})"
        rf"{_VALUE}",
        _is_assigned_secret,
    ),
    _Rule(
        "password or key",
        ("--pass", "--token", "--api-key"),
        rf"--(?:password|token|api-key) (?!-){_VALUE}",
        _is_not_a_word,
    ),
    _Rule(
        "password or key",
        ("pass", "api key", "token"),
        r"(?i)(?:pass(?:word|phrase|code)|api key|(?:api|access) token)"
        r"(?:(?: (?:for|to|on|of)(?: [\w.'’@-]{1,40}){1,5}?)?(?: is| was|['’]s| will be| to|:)"
        rf"(?: (?:now|still|just|set to|changed to|um|uh),?){{0,2}}[:,]?) {_VALUE}",
        _is_spoken_secret,
    ),
)


def find(text: str) -> list[Secret]:
    """Return the secrets in order. Overlapping ones are one, named after the first."""
    secrets: list[Secret] = []
    for secret in sorted(_matches(text), key=lambda secret: secret.start):
        if secrets and secret.start <= secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(secret.end, secrets[-1].end))
        else:
            secrets.append(secret)
    return secrets


def mask(text: str) -> str:
    """Replace each secret with MASK, once on each of its lines, so that line numbers hold."""
    # A secret that runs into the next can hide it from the first search.
    while secrets := find(text):
        text = _replace(text, secrets)
    return text


def _replace(text: str, secrets: list[Secret]) -> str:
    pieces = []
    position = 0
    for secret in secrets:
        pieces.append(text[position : secret.start])
        pieces.append(re.sub(r"[^\r\n]+", MASK, text[secret.start : secret.end]))
        position = secret.end
    return "".join(pieces) + text[position:]


def _matches(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for rule in _RULES:
        for hint in rule.hints:
            if hint in lowered:
                for match in re.finditer(rule.pattern, text):
                    if MASK[:-1] not in match["value"] and rule.accept(match):
                        yield Secret(rule.kind, *match.span("value"))
                break
