"""Trains the adapters in core/models/adapters."""
