"""Follow-ups and nudges, written as mail files."""

from assistant.draft.step import draft, nudge

__all__ = ["draft", "nudge"]
