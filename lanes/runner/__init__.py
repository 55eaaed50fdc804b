"""The one way that lanes read documents: find places, state them, reconcile, cite."""
