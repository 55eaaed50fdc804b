"""A bookmark, and when two addresses are the same link."""

import datetime as dt
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from core.text.secrets import mask
from facts.dates.calendar import calendar_dates

MAX_URL = 8000
MAX_DEPTH = 100

# Parameters that only say where a visitor came from: "utm_source=mail", "fbclid=…".
_TRACKING = re.compile(
    r"(?i)(?:utm_\w*|mtm_\w+|pk_(?:campaign|kwd|source|medium|content)|hsa_\w+|__hs\w+|_hs(?:enc|mi)|mc_[ce]id"
    r"|(?:fb|g|d|ms|y|tw|tt|ir)clid|msclkid|[gw]braid|gclsrc|gad_\w+|srsltid|igsh(?:id)?|mkt_tok|_ga|_gl|li_fat_id"
    r"|vero_\w+|oly_\w+|ck_subscriber_id|ref_(?:src|url)|s_cid|cmpid|ncid|smid|xtor|wt\.mc_id|mibextid"
    r"|at_(?:medium|campaign)|guccounter|guce_\w+|_bhlid|sc_cid|trk)(?:=|$)"
)
# Names that track on these sites, and may choose the page on others.
_TRACKING_ON = {
    "youtube.com": ("si", "feature", "pp"),
    "youtu.be": ("si", "feature"),
    "open.spotify.com": ("si",),
    "twitter.com": ("s", "t"),
    "x.com": ("s", "t"),
    "medium.com": ("source",),
}
# "ref=main" names a branch, but "ref=example.com" and these name where the reader came from.
_REFERRER = re.compile(
    r"(?i)ref=(?:[\w.-]+\.[a-z]{2,}|newsletter|rss|feed|email|twitter|reddit|hn|hackernews|producthunt)"
)


@dataclass(frozen=True, slots=True)
class Bookmark:
    url: str
    title: str = ""
    # Unix seconds.
    added: float | None = None
    folders: tuple[str, ...] = ()
    # The person's own tags, with commas between.
    keywords: str = ""
    description: str = ""


def clean(url: str) -> str | None:
    """Return a web address without tracking, login or secrets; None if it is not one."""
    try:
        parts = urlsplit(url.strip())
        host = parts.netloc.rpartition("@")[2].lower()
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    if not re.fullmatch(r"[\w.:\[\]-]+", host):
        return None
    fragment = _untracked(parts.fragment.partition(":~:")[0], host)
    url = urlunsplit((parts.scheme, host, parts.path, _untracked(parts.query, host), fragment))
    # Nothing is left that could end a Markdown link, or start code.
    return re.sub(r'[\s<>"`\\|^\x00-\x1f\x7f\ud800-\udfff]|!(?=\[)|(?<=\[)\[|(?<=\])\(', _encoded, mask(url))


def key_of(url: str) -> str:
    """Return what all spellings of one cleaned address share."""
    parts = urlsplit(url)
    host = parts.netloc.removeprefix("www.").removesuffix(":443" if parts.scheme == "https" else ":80")
    query = "&".join(sorted(filter(None, parts.query.split("&"))))
    # A fragment is a place in the page, except where an application routes by it.
    route = parts.fragment if "/" in parts.fragment or parts.fragment.startswith("!") else ""
    return unquote(f"{host}{parts.path.rstrip('/')}?{query}#{route}", errors="backslashreplace")


def instant(value: object) -> float | None:
    """Read Unix time in any unit, Chrome's time, or a date as a spreadsheet saves it. None if unclear."""
    text = str(value).strip()
    try:
        number = float(text)
    except ValueError:
        try:
            number = dt.datetime.fromisoformat(text).timestamp()
        except (ValueError, OverflowError, OSError):
            days = [day for date in calendar_dates(text[:60]) if date.year for day in date.in_year(date.year)]
            return instant(days[0]) if len(days) == 1 else None
    if 25_569 < number < 80_000:  # Days from 1900.
        return instant(dt.datetime(1899, 12, 30) + dt.timedelta(number))
    # Chrome counts microseconds from 1601.
    readings = (number, number / 1e3, number / 1e6, number / 1e6 - 11_644_473_600)
    return next((seconds for seconds in readings if 3e8 < seconds < 5e9), None)


def _untracked(query: str, host: str) -> str:
    on_site = _TRACKING_ON.get(host.removeprefix("www.").removeprefix("m."), ())
    return "&".join(
        pair
        for pair in query.split("&")
        if not (_TRACKING.match(pair) or _REFERRER.fullmatch(pair) or pair.partition("=")[0] in on_site)
    )


def _encoded(match: re.Match[str]) -> str:
    return quote(match[0], errors="replace")
