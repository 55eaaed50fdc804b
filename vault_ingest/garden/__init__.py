"""The gardener: lints the vault, and changes no note."""

from vault_ingest.garden.step import garden

__all__ = ["garden"]
