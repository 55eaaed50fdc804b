"""Dates in text: the ones that it mentions, and the day that a deadline's words mean."""

from facts.dates.deadlines import deadline
from facts.dates.english import Mention
from facts.dates.mentions import find_dates

__all__ = ["Mention", "deadline", "find_dates"]
