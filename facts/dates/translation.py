"""Date phrases of other languages, put into English word for word so that one grammar reads them all."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from facts.dates.calendar import MONTHS
from facts.dates.languages import LANGUAGES

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = "|".join(_WEEKDAYS)
_MONTH = "|".join(MONTHS)
_UNSPACED = ("ja", "zh")
_HAN_DIGITS = "一二三四五六七八九"
_NUMBER = r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?(?:[./]\d{4}|/\d\d|\.)?|\d{1,4}(?:\.(?= )|-?го)?"
_HAN_NUMBER = (
    r"\d{4}-\d\d-\d\d|\d\d?/\d\d?"
    r"|(?!一[起定直下些])(?:\d{1,4}|[一二两三四五六七八九十]{1,3})(?:[年月号號]|日(?![間後以]))?"
)
_ENGLISH = re.compile(r"(?i)\b(?:the|and|with|that|this|you|by|please)\b|'ll\b")
# A phrase needs one of these, so that "in 2" or "de la" is none.
_ANCHOR = re.compile(
    rf"day|tomorrow|week|month|year|quarter|\b(?:{_MONTH})\b|(?:by|in|before) \d+[./]\d|\dth"
)
_LOOSE_ENDS = ("of", "in", "before", "after", "or", "this")

# From other languages' word order to English, applied in this order.
_REWRITES = (
    (r"^(?:by )*of ", "? "),  # la réunion de vendredi
    (r"\bby |\bof | (?:by|before)$", ""),
    (r"^(?:before |or |in (?!\d+ (?:day|week|month)|(?:day|week|month)$))+", ""),
    (r"\bin (day|week|month)$", r"in 1 \1"),  # za tydzień
    (r"^(\d+ (?:day|week|month)) later$", r"in \1"),  # 两周后
    (r"^in (\d+ (?:day|week|month) (?:before|after))", r"\1"),
    (r"\b(week|month|year) (?:coming|next)\b(?! \w+day)", r"next \1"),  # la semaine prochaine
    (r"\bcoming (week|month|year)", r"next \1"),
    (r"^(day|week|month) (before|after) (?!next|tomorrow)", r"1 \1 \2 "),  # tydzień przed 15 marca
    (rf"\b({_DAY}) (coming|next)$", r"\2 \1"),  # vendredi prochain
    (rf"^((?:this|next) (?:week|month)|{_MONTH}) end$", r"end \1"),  # 来月末
    (r"\bend ", "end of "),
    (rf"\b(\d{{4}}) ({_MONTH}) (\d+th)", r"\2 \3 \1"),  # 2027年1月15日
    (r"^(this|next) month (\d+th)$", r"\2 of \1 month"),  # 来月15日
    (r"^(\d\d?)(?:th)? (this|next) month$", r"\1th of \2 month"),
    (rf"\b({_DAY}) (\d\d?)(?:th)?$", r"\1 the \2th"),  # viernes 15
    (r"^(\d+th)$", r"the \1"),
)


class Phrase(NamedTuple):
    start: int
    end: int
    english: str


def translated_phrases(text: str) -> Iterator[Phrase]:
    """Yield each run of one language's date words. Those of two languages may overlap."""
    text = text.replace("’", "'").replace("（", "(").replace("）", ")")
    if text.isascii() and _ENGLISH.search(text):
        return
    for language in _languages_of(text):
        for run in _runs(text, language):
            if _ANCHOR.search(" ".join(word.english for word in run if word.english)):
                yield from _phrase(text, run, language)


def _languages_of(text: str) -> Iterator[str]:
    if re.search("[一-鿿ぁ-ん]", text):
        yield from _UNSPACED
    if re.search("[а-я]", text):
        yield "ru"
    if re.search("[a-z]", text):
        yield from ("de", "fr", "es", "it", "pt", "nl", "pl")


def _runs(text: str, language: str) -> Iterator[list[Phrase]]:
    any_word, meanings = _vocabulary(language)
    run: list[Phrase] = []
    position = 0
    while found := any_word.search(text, position):
        start = found.start()
        matches = ((pattern.match(text, start), english) for pattern, english in meanings)
        position, english = max(
            ((match.end(), english) for match, english in matches if match), key=lambda pair: pair[0]
        )
        if run and text[run[-1].end : start] not in ("", " ", ", ", "-"):
            yield run
            run = []
        run.append(Phrase(start, position, _number(text[start:position]) if english == "#" else english))
    yield run


def _phrase(text: str, run: list[Phrase], language: str) -> Iterator[Phrase]:
    # What follows the date may open the sentence's next part: "Freitag | ein Angebot", "viernes | antes de".
    while run and _is_loose_end(text, run[-1], language):
        run = run[:-1]
    # Words such as "April" and "in" are also English, whose own reading stands.
    if all(text[word.start : word.end].lower().startswith(word.english.rstrip(".")) for word in run):
        return
    english = " ".join(word.english for word in run if word.english)
    for pattern, replacement in _REWRITES:
        english = re.sub(pattern, replacement, english)
    yield Phrase(run[0].start, run[-1].end, english)


def _is_loose_end(text: str, word: Phrase, language: str) -> bool:
    written = text[word.start : word.end]
    if language in _UNSPACED:
        return False
    if word.english == "?":
        return written.lower() in (
            "nicht",
            "pas",
            "no",
            "non",
            "não",
            "niet",
            "nie",
            "не",
            "ab",
            "с",
            "со",
            "da",
        )
    if word.english == "by":
        # The long ones close a phrase: "au plus tard", "spätestens".
        return len(written) < 8
    is_article = word.english == "" and len(written) <= 3 and written.isalpha()
    return is_article or word.english in _LOOSE_ENDS or (word.english.isdigit() and written.isalpha())


def _number(written: str) -> str:
    """Return "15." as 15, "三月" as mar and "十五号" as 15th."""
    written = unicodedata.normalize("NFKC", written)
    if re.search(r"\d[-./]\d", written):
        # A day and a month with a dot between them are a date whether or not another dot follows.
        return written + "." if re.fullmatch(r"\d\d?\.\d\d", written) else written
    digits = re.sub(r"\D", "", written) or str(_han_value(written.rstrip("年月日号號")))
    if written.endswith("月"):
        return MONTHS[int(digits) - 1] if 1 <= int(digits) <= 12 else "?"
    return f"{digits}th" if written.endswith(("日", "号", "號", "го", ".")) else digits


def _han_value(numeral: str) -> int:
    tens, ten, units = numeral.replace("两", "二").rpartition("十")
    value = _HAN_DIGITS.find(units) + 1 if units else 0
    return value + 10 * (_HAN_DIGITS.find(tens) + 1) if ten else value


@cache
def _vocabulary(language: str) -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], str]]]:
    """Return a pattern for any date word of the language, and one for each meaning. "#" is a number."""
    own = dict(LANGUAGES[language])
    numbers, ordinals = own.pop("numbers", "").split(), own.pop("ordinals", "").split()
    words = [
        *_names(language),
        *((pattern, english) for english, pattern in own.items()),
        *((pattern, str(count)) for count, pattern in enumerate(numbers, 1)),
        *((pattern, f"{count}th") for count, pattern in enumerate(ordinals, 1)),
        (_HAN_NUMBER if language in _UNSPACED else _NUMBER, "#"),
    ]
    if language == "zh":
        # In 下周五, "next week's Friday", the 周 belongs to both words.
        week = "(?=(?:[周週]|星期|礼拜)[一二三四五六日天])"
        words = [
            (f"(?:{pattern})(?![一二三四五六日天])" if "week" in english else pattern, english)
            for pattern, english in words
        ]
        words += [
            (f"[本这這]个?{week}", "this week"),
            (f"下个?{week}", "next week"),
            (f"下下个?{week}", "week after next"),
        ]
    shape = "(?:{})" if language in _UNSPACED else r"(?<!\w)(?:{})(?:(?<=')|(?!\w))"
    any_word = re.compile(shape.format("|".join(pattern for pattern, _ in words)), re.IGNORECASE)
    return any_word, [
        (re.compile(shape.format(pattern), re.IGNORECASE), english) for pattern, english in words
    ]


def _names(language: str) -> Iterator[tuple[str, str]]:
    from babel.dates import get_day_names, get_month_names

    for number, name in get_day_names("wide", locale=language).items():
        yield _weekday_forms(name, language), _WEEKDAYS[number]
    if language in _UNSPACED:
        return
    for number, month in enumerate(MONTHS, 1):
        names = [get_month_names("wide", form, language)[number] for form in ("format", "stand-alone")]
        short = get_month_names("abbreviated", locale=language)[number].rstrip(".")
        # Short names are often other words too, so they count only after a number.
        yield "|".join([*names, rf"(?:(?<=\d )|(?<=\d\. )){short}\.?"]), month


def _weekday_forms(name: str, language: str) -> str:
    if language in ("pl", "ru"):
        # These decline: piątek, do piątku; пятница, к пятнице.
        return re.sub("(?:ek|[aае])$", "", name) + "(?:ek|ku|kiem|[aęyiąаеиуыяю]|о[мй]|е[мй])?"
    if language == "zh":
        return "(?:[周週]|星期|礼拜)" + name[-1].replace("日", "[日天]")
    if language == "ja":
        return f"{name}?"
    if language == "pt":
        # Without "-feira" the name is also an ordinal, so it needs a word that leads to a day.
        short = name.removesuffix("-feira")
        lead = "(?<=até )|(?<=até a )|(?<=na )|(?<=xima )|(?<=esta )|(?<=ou )|^"
        return f"{short}[- ]feira|(?:{lead}){short}|{name}"
    # Freitagabend, vrijdagmiddag
    return name + "(?:morgen|(?:vor|nach)?mittag|abend|ochtend|middag|avond)?"
