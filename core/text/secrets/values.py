"""Whether a value can be a secret, or is a placeholder, code, a word or public by design."""

import re
from typing import NamedTuple

MASK = "[masked]"

# In quotes, which may be escaped, all up to the closing one.
QUOTED = r"""(?P<quote>\\{0,3}["'`“‘„«]|&quot;)"""
_IN_QUOTES = r"""(?:(?!\\{1,3}"|&quot;)[^"'`“”’»\r\n]){4,500}+(?=\\{0,3}["'`“”’»]|&quot;)"""
# Bare, up to a space, a closing tag or an escaped line end, without the sentence's own punctuation.
_BARE = (
    r"""[^\s"'`“‘=|\\](?:(?!&(?:amp;)?\w{1,30}=|</|<br|\\[nr"]|\\u0026)[^\s"'`，。]){2,500}"""
    r"""[^\s"'`.,;:?)\]}&|<\\，。]"""
)
VALUE = rf"{QUOTED}?(?P<value>(?(quote){_IN_QUOTES}|{_BARE}))"

_PLACEHOLDER = (
    r"(?i)^[$%<{\[(*&~/]|^\.\.?/|\$\{|\{\{|#\{|x{4}|\*{3}|\.{3}|…|•|your[-_ ]|[-_]here$|example|placeholder"
    r"|change[-_ ]?me|replace[-_ ]?me|redacted|dummy|^(?:my|the|test|fake|some)?[-_]?"
    r"(?:pass|password|passwd|pwd|secret|token|key|api[-_]?key)(?:_\w{1,2})?$"
    r"|^(?:none|null|true|false|required|optional|hidden|string|1password)$|^@\w+[@/]"
)
# A password may begin with a sign that also begins a variable or a path.
_ODD_PASSWORD = r"[$%*&~](?=[^\s({/]*\d)(?=[^\s({/]*[a-z])[^\s({/$%_]{6,}[^\s({/$%_*]"
_CODE = (
    r"[A-Za-z_][\w.]*[(\[](?!\w*[)\]]\w).*|@[a-z_.]+|[A-Za-z_.]+[),].*|_[A-Za-z_]+"
    r"|[A-Za-z_]\w*(?:\.[A-Za-z_]+)+|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|\w+://.*"
)
_WORDS = r"[^\W\d_]+(?:[-_/'’ ]+[^\W\d_]+)*[!:]?"
_MEASURE = (
    r"(?i)\d{1,3}[-+]?[a-z-]*|[-v]?[\d.]+[-/:.][\d/:.-]+|(?:sha|md|base|aes|utf|argon|pbkdf)-?\d+[a-z-]*"
)
_REFERENCE = r"[A-Z]{2,10}-\d{1,6}|#\d+|[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+"

# Publishable keys, SSH and age public keys, and the address of a contract.
_PUBLIC_VALUE = r"pk_(?:live|test)_|pk\.eyJ|phc_|sb_publishable_|ssh-|AAAA[BC]3Nza|age1|0x[0-9a-fA-F]{40}$"
# A name that says so, or that of a cursor into a list.
_PUBLIC_NAME = (
    r"(?i)(?:public|publishable|(?<![a-z])anon|site[-_]?(?=key)|verification[-_]?(?=key)"
    r"|(?:page|next|continuation|pagination|sync)[-_]?(?=token))"
    r"(?:(?!secret|private|pass)[\w.-]){0,40}?(?:key|token)(?:\W{1,12}(?:value|string))?\W{1,12}\Z"
)
_MAY_BE_PUBLIC = ("password or key", "key in a URL", "JSON web token", "Google key")


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def is_real(value: str) -> bool:
    return len(set(value)) > 2 and bool(
        not re.search(_PLACEHOLDER, value) or re.fullmatch(_ODD_PASSWORD, value)
    )


def is_code(value: str) -> bool:
    # What stands before a file's suffix is no variable, if nobody would name one so.
    return bool(re.fullmatch(_CODE, value)) and not is_random(re.split(r"[\W_]", value, maxsplit=1)[0])


def is_not_a_word(value: str) -> bool:
    if re.fullmatch(_WORDS, value):
        return is_random(value) and is_real(value)
    is_plain = is_code(value) or re.fullmatch(_MEASURE, value) or re.fullmatch(_REFERENCE, value)
    return is_real(value) and not is_plain


def is_random(value: str) -> bool:
    """Whether it goes from letters to digits, or changes case, more often than a name does."""
    if len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value)) >= 4:
        return len(value) >= 8
    return len(re.findall(r"[a-z][A-Z]", value)) * 5 > len(value) >= 16


def is_strong(value: str) -> bool:
    """Whether it looks like a password even where the words around it leave that open."""
    if len(value) < 6 or " " in value or not is_not_a_word(value):
        return False
    return is_random(value) or bool(re.search(r"[A-Za-z]", value) and re.search(r"[\d!@#$%^&*+]", value))


def is_public(text: str, secret: Secret) -> bool:
    if secret.kind not in _MAY_BE_PUBLIC:
        return False
    value = text[secret.start : secret.end]
    # Firebase gives a web page a key of Google's usual shape, to be served to every visitor.
    if value.startswith("AIza") and "authDomain" in text[max(secret.start - 300, 0) : secret.end + 300]:
        return True
    before = text[max(secret.start - 80, 0) : secret.start]
    return bool(re.match(_PUBLIC_VALUE, value) or re.search(_PUBLIC_NAME, before))
