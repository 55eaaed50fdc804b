"""A vault as Obsidian sees it: its notes, links and Markdown."""
