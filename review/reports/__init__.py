"""Reports in the state, and their notes in the vault."""
