"""Which files are sources. Kept apart from the readers, so that listing a folder does not import them."""

# Suffix in lower case, and the module under facts.readers that reads it.
READERS = {
    ".md": "text",
    ".markdown": "text",
    ".txt": "text",
    ".text": "text",
    ".vtt": "captions",
    ".srt": "captions",
    ".docx": "word",
    ".pdf": "pdf",
    ".html": "web",
    ".htm": "web",
    ".eml": "mail",
    ".mbox": "mail",
}
# Documents that a person would expect to be read, so they are told that these are not.
UNREAD = (".doc", ".rtf", ".odt", ".pages", ".msg", ".emlx", ".epub", ".mht", ".mhtml")
