"""The main text of a downloaded page, unless the page is a wall in front of it."""

import re
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from facts.readers import read_source
from facts.source import Source, UnreadableSource
from vault_ingest.bookmarks.fetch import Download, NotFetched

FEWEST_WORDS = 40
# A page with more words is an article, even if it mentions a login or a captcha.
MOST_WORDS_OF_A_WALL = 250

# A page that stands before the article: a check for robots, a login or a paywall.
_WALL = re.compile(
    r"(?i)\b(?:captcha|(?:you are|you're|are you) (?:a human|human|a robot|not a robot)|just a moment"
    r"|checking (?:your browser|if the site)|unusual traffic|access denied|attention required"
    r"|enable (?:javascript|js|cookies)|javascript is (?:required|disabled)|before you continue"
    r"|(?:sign|log) ?(?:in|up) (?:to|or)|please (?:sign|log) ?in|forgot (?:your )?password"
    r"|subscribe to (?:read|continue)|already a (?:subscriber|member)|for subscribers|page not found)\b"
)
_LOGIN_PATH = re.compile(r"(?i)/(?:log-?in|sign[-_]?in|sso|authwall|captcha|consent)(?:[/.]|$)")
_PASSWORD_FIELD = re.compile(rb"""(?i)type=["']?password|g-recaptcha|h-captcha|cf-turnstile""")


def read_article(url: str, page: Download) -> Source:
    """Raises NotFetched if the page holds no article."""
    if _LOGIN_PATH.search(urlsplit(page.url).path) and not _LOGIN_PATH.search(urlsplit(url).path):
        raise NotFetched("it leads to a login page")
    with tempfile.TemporaryDirectory(prefix="nightlanes-") as folder:
        file = Path(folder) / f"page{page.suffix}"
        file.write_bytes(page.data)
        try:
            source = read_source(file)
        except UnreadableSource:
            raise NotFetched("it has no readable text") from None
    text = " ".join(line.text for line in source.lines)
    # Characters count too, for scripts without spaces.
    words = max(len(text.split()), len(text) // 8)
    if words <= MOST_WORDS_OF_A_WALL and (
        _WALL.search(f"{source.title} {text}") or _PASSWORD_FIELD.search(page.data)
    ):
        raise NotFetched("it is a login wall or a captcha")
    if words < FEWEST_WORDS:
        raise NotFetched("it has almost no text")
    return source
