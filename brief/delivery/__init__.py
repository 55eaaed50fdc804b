"""Where a finished brief goes: the outbox, the mail and the vault."""
