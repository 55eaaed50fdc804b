"""Secrets that are known by a name beside them. Each name is found once; each form is tried right there."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from core.text.secrets.values import VALUE, Secret, is_code, is_not_a_word, is_random, is_real, is_strong

KIND = "password or key"

_PASSWORD = (
    r"pass(?:words?|wort|ord|wd|phrase|code)|(?:store|key)pass|pwd|(?:seed|recovery) phrase|kennwort"
    r"|wachtwoord|mot de passe|contrase[nñ]a|senha|palavra-passe|has[lł]o|heslo|l[oö]senord|adgangskode"
    r"|kodeord|salasana|jelsz[oó]|parol[aă]|[sş]ifre|kata sandi|mật khẩu|пароль|κωδικός|סיסמה|كلمة المرور"
    r"|पासवर्ड|密码|密碼|口令|パスワード|비밀번호"
)
# These are names only as words of their own.
_SHORT = r"pass|pw|psk|mdp|clave|pin(?:[-_ ]?code)?"
_KEY = (
    r"secret(?:[-_ ]?key(?:_base)?)?|token|credentials?|api-schlüssel|cl[eé] (?:d')?api|密钥|токен"
    r"|(?:api|access|account|private|encryption|signing|licen[sc]e|auth|master|app|client|shared|recovery"
    r"|subscription|validation|decryption|wi-?fi|wpa2?)[-_ .]?key"
)
_LOGIN = r"login|creds|zugangsdaten"
_NAMES = re.compile(f"{_PASSWORD}|{_KEY}|{_LOGIN}|{_SHORT}")

# What may close a name: a number, a remark in brackets, emphasis, quotes.
_CLOSE = r"""(?:_?\d{1,2}|[-_](?i:prod|production|staging|dev|live))?(?: \([^()\n]{1,40}\))?[\\"'*`\]]{0,4}"""
_SPACE = r"[ \t\xa0\u202f]{0,20}"
_GAP = r"(?:\s|\\[nrt]){0,80}+"
_LINE_END = r"""[\\"'`”*.,;]{0,4}[ \t]{0,20}(?:[\r\n|(]|\\n|</|\Z)"""
_TEXT_OF_TAG = (
    rf"(?P<quote>>){_GAP}(?:<!\[CDATA\[|<(?:code|b|strong)>)?(?P<value>[^\s<>]{{4,500}}?)(?:\]\]>)?{_GAP}</"
)
_FIELD = r"(?i:value|val|default|defaultvalue|string|content|parametervalue)"
_IS = r"is|was|will be|to|ist|lautet|war|est|es|é|è|är|er|jest|je|это"
_OF = r"for|to|on|of|für|vom|zum|du|de|del|do|da|pour|para|per|voor|van|для|от"
_NOW = r"now|still|just|set to|changed to|um|uh|jetzt|nun|maintenant|ahora"


class Name(NamedTuple):
    start: int
    end: int
    word: str
    # Any value can be a password. "Token" and "secret" also name harmless things.
    is_password: bool


def names_in(text: str, lowered: str) -> Iterator[Name]:
    for match in _NAMES.finditer(lowered):
        start, end = match.span()
        if text[end : end + 1].isascii() and text[end : end + 1].isalpha():
            continue
        is_short = bool(re.fullmatch(_SHORT, match[0]))
        before = text[max(start - 2, 0) : start]
        starts_word = not before[-1:].isalpha() or (before[-1].islower() and text[start].isupper())
        if starts_word or before == r"\n" or not is_short:
            yield Name(start, end, text[start:end], is_short or bool(re.fullmatch(_PASSWORD, match[0])))


def is_value_of(name: Name, value: str) -> bool:
    """Whether this is the secret, where a word or a remark could stand as well."""
    if re.fullmatch(_LOGIN, name.word.lower()):
        return False
    if name.word.lower().startswith("pin"):
        return bool(re.fullmatch(r"\d{4,8}", value))
    if name.word.lower() == "pass" and not name.word.isupper():
        return is_strong(value)
    return (name.is_password or len(value) >= 8) and " " not in value and is_not_a_word(value)


def _is_assigned(name: Name, match: re.Match[str]) -> bool:
    value = match["value"]
    is_unsure = name.word.lower().startswith("pin") or name.word in ("pass", "Pass", "clave")
    if not name.is_password or (is_unsure and match.string[name.start - 1 : name.start] != "_"):
        return is_value_of(name, value)
    if match["quote"]:
        is_prose = " " in value and not name.word.lower().endswith("phrase")
        # A form's label, or a translation of one.
        is_label = _NAMES.fullmatch(value.lower().rstrip(":")) or re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value)
        return is_real(value) and not is_prose and not is_label
    if name.word.isupper() and match[0].startswith("="):
        return is_real(value) and not is_code(value)
    if value.isalpha() and _is_under_a_user(name, match):
        return len(value) >= 8 and is_real(value)
    return is_not_a_word(value)


def _is_under_a_user(name: Name, match: re.Match[str]) -> bool:
    """Under a row that gives a user's name, a row's only word is the password. Code has types there."""
    before = match.string[max(name.start - 120, 0) : name.start]
    is_last = match.string[match.end() : match.end() + 1] in "\r\n"
    return is_last and bool(
        re.search(r"(?i)\b(?:user(?: ?name)?|login)\W{0,2}:\W{0,3} (?!str)\S+\s*\n\W*\Z", before)
    )


def _is_apart(name: Name, match: re.Match[str]) -> bool:
    value = match["value"]
    return is_value_of(name, value) and (is_strong(value) or (value.isdigit() and not _is_year(value)))


def _is_year(value: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", value))


def _is_spoken(name: Name, match: re.Match[str]) -> bool:
    if match["quote"] and re.fullmatch(_PASSWORD, name.word.lower()):
        return is_real(match["value"])
    if name.word.lower() in ("pass", "pin") and name.word != "PIN":
        return False
    # "To" also leads to where a secret is sent.
    if not name.is_password and match["verb"].strip() == "to":
        return _is_random(name, match)
    return _is_apart(name, match)


def _is_random(name: Name, match: re.Match[str]) -> bool:
    return is_random(match["value"]) and is_value_of(name, match["value"])


def _is_adjacent(name: Name, match: re.Match[str]) -> bool:
    """With only a space between, the value is an option's, in quotes as SQL has it, or looks the part."""
    value, before = match["value"], match.string[max(name.start - 30, 0) : name.start]
    if re.search(r"(?:^|\s)--?(?:[\w-]*[-.])?\Z", before):
        return is_value_of(name, value)
    if match["quote"] and name.word == "PASSWORD":
        return _is_assigned(name, match)
    if name.word == "PIN" or name.word.lower() == "passcode":
        return _is_apart(name, match)
    return _looks_the_part(name, match)


def _looks_the_part(name: Name, match: re.Match[str]) -> bool:
    value = match["value"]
    if re.fullmatch(_PASSWORD + "|pw", name.word.lower()) and not re.search(r"[-/.]", value):
        return is_strong(value) and len(value) >= 8
    return _is_random(name, match)


def _is_phrase(name: Name, match: re.Match[str]) -> bool:
    is_sentence = re.search(r"\b(?:the|and|for|with|from|will|not|ask|see|was|has)\b", match["value"])
    return (name.word.lower().endswith("phrase") or (name.is_password and " " not in match["value"])) and (
        not is_sentence and is_real(match["value"])
    )


def _is_login(name: Name, match: re.Match[str]) -> bool:
    return bool(re.fullmatch(f"{_LOGIN}|credentials?|password", name.word.lower())) and is_strong(
        match["value"]
    )


# What follows the name, and the test of its value.
_FORMS: tuple[tuple[str, Callable[[Name, re.Match[str]], bool]], ...] = (
    # password: X, PASSWORD=X, "password": "X"
    (
        rf"{_CLOSE}(?:: ?str)?{_SPACE}(?:=>|:=|::|[:=：]|%3D)(?:\*\*|</\w{{1,6}}>)?{_SPACE}"
        rf"(?:\*\*|\[(?=\"))?{VALUE}",
        _is_assigned,
    ),
    # In brackets, or before more words. A placeholder or a remark could stand there too.
    (rf"{_CLOSE}(?:: ?[(\[]| [-–—] ){VALUE}", _looks_the_part),
    # <password>X</password>, <entry key="password">X</entry>
    (rf"""["']?(?: [\w:-]{{1,30}}="[^"<>]{{0,80}}"){{0,4}}{_TEXT_OF_TAG}""", _is_assigned),
    # <key>Password</key><string>X</string>, <td>Password</td><td>X</td>
    (rf"""(?::?</[\w:]{{1,20}}>|["'][^<>]{{0,80}}>){_GAP}<(?:{_FIELD}|td|dd){_TEXT_OF_TAG}""", _is_assigned),
    # key="Password" value="X", and the same in JSON or YAML
    (
        rf"""[\\"']{{0,4}},?{_GAP}(?:[\\"]{{0,2}}type[\\"]{{0,2}}[:=] ?[\\"\w]{{1,20}},?{_GAP})?"""
        rf"""[\\"']{{0,4}}(?<!\w){_FIELD}[\\"']{{0,4}} ?[:=] ?{VALUE}""",
        _is_assigned,
    ),
    # define('DB_PASSWORD', 'X'), setPassword("X")
    (rf"""(?:["'], ?|\()(?=["']){VALUE}["']\)""", _is_apart),
    # Password - X, | Password | X |, password,X
    (rf"{_CLOSE}:?\*{{0,2}} {{0,40}}(?:[|\t,;→]|-+>|[-–—] )[ \t]{{0,40}}{VALUE}(?={_LINE_END})", _is_apart),
    # Alone on the next line, perhaps in a list or a code block.
    (
        rf"{_CLOSE}(?: (?:{_IS}))? ?[:=：]?(?:\*\*| [|>]-?)?[ \t]{{0,20}}(?:[\r\n]|\\n){_GAP}"
        rf"(?:```\w{{0,20}}\s{_GAP}|[-*>] )?(?:(?<=- )\w{{1,30}}: )?{VALUE}(?={_LINE_END})",
        _is_apart,
    ),
    # The sentence goes on in a transcript's next row.
    (rf" (?:{_IS}):?\r?\n[^\n:]{{1,60}}: {VALUE}", _is_apart),
    # The password for the staging box is X.
    (
        rf"(?i)(?:(?: (?:{_OF})(?: [\w.'’@-]{{1,40}}){{1,5}}?)?(?P<verb> (?:{_IS})|['’]s| ?:)"
        rf"(?: (?:{_NOW}),?){{0,2}}[:,]? |[是为は] ?){VALUE}",
        lambda name, match: _is_spoken(name, match) if match["verb"] else _is_apart(name, match),
    ),
    # --password X, password X
    (rf" {{1,20}}(?!-){VALUE}", _is_adjacent),
    # wifi-password-X.txt
    (r"[-_](?P<value>[^\W_]{8,200})", _is_random),
    # Passphrase: four or more plain words
    (
        rf"{_CLOSE} ?[:=](?:\*\*)? ?(?P<value>[a-z]{{3,12}}(?:[ -][a-z]{{3,12}}){{3,23}})(?={_LINE_END})",
        _is_phrase,
    ),
    # Login: admin / X
    (rf"{_CLOSE}(?::(?:\*\*)?| is| are) [\w.@-]{{2,60}}(?: ?/ ?|:){VALUE}", _is_login),
)
# value="X" name="Password"
_VALUE_FIRST = (
    rf"""\b{_FIELD}"?[:=] ?(?=["']){VALUE}["'],?\s{{1,40}}"?(?i:name|key)"?[:=] ?["'][\w.:-]{{0,60}}\Z"""
)


@cache
def _forms() -> list[tuple[re.Pattern[str], Callable[[Name, re.Match[str]], bool]]]:
    return [(re.compile(pattern), accept) for pattern, accept in _FORMS]


def find(text: str, names: list[Name]) -> Iterator[Secret]:
    for name in names:
        for pattern, accept in _forms():
            if (match := pattern.match(text, name.end)) and accept(name, match):
                yield Secret(KIND, *match.span("value"))
        if text.startswith(('"', "'"), name.end):
            match = re.compile(_VALUE_FIRST).search(text, max(name.start - 300, 0), name.start)
            if match and is_value_of(name, match["value"]):
                yield Secret(KIND, *match.span("value"))
