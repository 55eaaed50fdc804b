"""`ask`: answers one question from the vault, the lanes' sources, the fact sheet and the queue."""

from assistant.ask.step import ask

__all__ = ["ask"]
