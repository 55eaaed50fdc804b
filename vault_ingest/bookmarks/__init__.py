"""Turns new bookmarks into inbox notes."""
