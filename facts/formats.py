"""Which files are sources. Kept apart from the readers, so that listing a folder does not import them."""

import os
import re
from pathlib import Path

# Suffix in lower case, and the module under facts.readers that reads it.
READERS = {
    ".md": "text",
    ".markdown": "text",
    ".txt": "text",
    ".text": "text",
    ".vtt": "captions",
    ".srt": "captions",
    ".sbv": "captions",
    ".docx": "word",
    ".pdf": "pdf",
    ".html": "web",
    ".htm": "web",
    ".eml": "mail",
    ".mbox": "mail",
}
# Documents that a person would expect to be read. Every step tells them that these are not.
DOCUMENTS = (
    ".doc",
    ".rtf",
    ".odt",
    ".pages",
    ".gdoc",
    ".one",
    ".msg",
    ".emlx",
    ".pst",
    ".epub",
    ".mht",
    ".mhtml",
)
MEDIA = frozenset(
    """
    .png .jpg .jpeg .gif .webp .avif .heic .heif .bmp .tif .tiff .svg .ico .psd .raw .dng .excalidraw
    .mp3 .m4a .wav .aac .flac .ogg .opus .aiff .wma .amr .caf .m3u
    .mp4 .m4v .mov .mkv .webm .avi .wmv .mpg .mpeg .3gp .zoom .arf .wrf
    """.split()  # noqa: SIM905
)
# Files that hold no prose, so that leaving them unread needs no warning.
NOT_PROSE = frozenset(
    """
    .base .canvas .msf .conf .cfg .ini .toml .yaml .yml .lock .db .sqlite .dat .tmp .bak .ics .vcf
    .url .webloc .css .js .ts .py .sh .rb .go .rs .c .h .cpp .java .swift .sql
    .ttf .otf .woff .woff2
    """.split()  # noqa: SIM905
)

_OPENING_BYTES = 32_000
_IRC_LOG = ("text", re.compile(rb"(?m)^[^<\n]{0,30}\d:\d\d[^<\n]{0,12}<[^<>\n]{1,80}>\s|^[\d: -]{19}\t\S+\t"))
# Suffixes that many kinds of file have: the reader, and what the opening of one that it reads holds.
_BY_OPENING = {
    ".json": (
        "json_export",
        re.compile(
            rb'(?sx) "(?:segments|transcription)":\s*\[\s*\{'
            rb'  (?=.{0,2000}"text":) (?=.{0,2000}"(?:start|offsets)":)'
            rb'| \A\W*\{\s*"text":\s*"(?:[^"\\]|\\.)*+(?:\\?\Z|",\s*"segments")'
            rb'| \A\W*\[\s*\{ (?=.*"text":) (?=.*"(?:ts":\s*"\d{10}\.|start":\s*\d))'
        ),
    ),
    ".tsv": ("captions", re.compile(rb"(?i)\A(?=[^\r\n]*\bstart\b)(?=[^\r\n]*\btext\b)")),
    ".log": _IRC_LOG,
    ".weechatlog": _IRC_LOG,
    # Thunderbird's and Apple Mail's mailboxes have no suffix.
    "": ("mail", re.compile(rb"\AFrom .*\r?\n(?:>From .*\n)?[\w-]+:")),
}


def reader_for(path: str) -> str | None:
    """Return the module that reads a file, by its suffix or else its opening. None: its format is unknown."""
    # Not by a Path, since making one costs more than listing the file did.
    folder, name = os.path.split(path)
    suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122
    if suffix in READERS:
        return READERS[suffix]
    if name == "mbox" or _is_in_maildir(folder):
        return "mail"
    if suffix not in _BY_OPENING or not Path(path).is_file():
        return None
    reader, opening = _BY_OPENING[suffix]
    try:
        with Path(path).open("rb") as file:
            # Without its zeros, UTF-16 looks like ASCII.
            return reader if opening.search(file.read(_OPENING_BYTES).replace(b"\0", b"")) else None
    except OSError:
        return reader  # Reading it will say what is wrong.


def is_one_mail(path: str) -> bool:
    return path.lower().endswith(".eml") or _is_in_maildir(str(Path(path).parent))


def is_part_of_a_store(path: str) -> bool:
    """Whether it is a list or an index that a Slack export or a Maildir keeps beside its messages."""
    folder = Path(path).parent
    is_slack = (
        path.endswith(".json") and (folder / "users.json").exists() and (folder / "channels.json").exists()
    )
    return is_slack or (folder / "cur").is_dir()


def _is_in_maildir(folder: str) -> bool:
    parent, name = os.path.split(folder)
    return name == "cur" or (name == "new" and Path(parent, "cur").is_dir())
