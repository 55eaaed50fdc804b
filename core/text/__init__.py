"""Text on its way in and out: decoding, secrets, Markdown and shared phrases."""
