"""The dates that a text mentions, in any language that is understood."""

import datetime as dt
import re

from facts.dates.english import Mention, english_mentions, without_overlaps
from facts.dates.translation import translated_phrases


def find_dates(text: str, today: dt.date) -> list[Mention]:
    """Return the dates in text that was said or written on `today`, in order."""
    # Spaces of every kind become plain ones, one for one, so that the offsets hold.
    text = re.sub(r"[^\S ]", " ", text)
    mentions = english_mentions(text, today)
    for start, end, english in translated_phrases(text):
        parts = english_mentions(f"by {english}", today)
        if parts:
            is_whole = parts[0].end - parts[0].start >= len(english)
            dates = tuple(dict.fromkeys(day for part in parts for day in part.dates))
            mentions.append(Mention(start, end, dates, is_whole and parts[0].is_exact))
    return without_overlaps(mentions)
