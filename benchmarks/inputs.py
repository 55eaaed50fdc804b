"""Generated sources of any size: talk in every format, notes, bookmarks and a repository."""

import random
import subprocess
import time
from email.message import EmailMessage
from functools import cache
from pathlib import Path

import docx
import pypdf
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from benchmarks.vaults import FILLERS, vocabulary
from core.git import git

SPEAKERS = ["Dana Reyes", "Omar Haddad", "Lukas Berg", "Mei Chen"]
# At twelve words a turn, that is 150 words a minute.
TURNS_AN_HOUR = 750
FORMATS = ["txt", "md", "vtt", "srt", "docx", "pdf", "html", "eml", "mbox"]
LAST_WORDS = "Dana will send the budget to Omar."


@cache
def _words() -> list[str]:
    return vocabulary() + FILLERS * 300


def sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(_words(), k=chance.randint(6, 18))).capitalize() + "."


def notes(folder: Path, how_many: int) -> list[Path]:
    """Write notes of three short paragraphs, a hundred to a folder."""
    chance = random.Random(0)
    paths = [folder / str(number // 100) / f"Note {number}.md" for number in range(how_many)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(sentence(chance) for _ in range(3)) + "\n")
    return paths


def transcript(path: Path, hours: float) -> Path:
    """Write so many hours of talk, ending in LAST_WORDS, in the format of the path's suffix."""
    chance = random.Random(0)
    said = [*(sentence(chance) for _ in range(int(hours * TURNS_AN_HOUR))), LAST_WORDS]
    turns = [f"{chance.choice(SPEAKERS)}: {each}" for each in said]
    match path.suffix:
        case ".vtt" | ".srt":
            path.write_text(_captions(turns, vtt=path.suffix == ".vtt"))
        case ".docx":
            document = docx.Document()
            end = document.add_paragraph()
            for turn in turns:
                end.insert_paragraph_before(turn)
            document.save(str(path))
        case ".pdf":
            _pdf(turns).write(path)
        case ".html":
            path.write_text(f"<html><body><article><p>{'</p><p>'.join(turns)}</p></article></body></html>")
        case ".eml":
            path.write_text(_mail(said))
        case ".mbox":
            mails = (_mail(said[start : start + 10]) for start in range(0, len(said), 10))
            path.write_text("".join(f"From dana Mon Jan  5 09:00:00 2026\n{mail}\n" for mail in mails))
        case _:
            path.write_text("\n\n".join(turns))
    return path


def _captions(turns: list[str], *, vtt: bool) -> str:
    def at(turn: int) -> str:
        return time.strftime(f"%H:%M:%S{'.' if vtt else ','}000", time.gmtime(turn * 3600 // TURNS_AN_HOUR))

    cues = [f"{number + 1}\n{at(number)} --> {at(number + 1)}\n{turn}\n" for number, turn in enumerate(turns)]
    return "\n".join(["WEBVTT\n", *cues] if vtt else cues)


def _pdf(rows: list[str]) -> pypdf.PdfWriter:
    writer = pypdf.PdfWriter()
    font = DictionaryObject({NameObject("/BaseFont"): NameObject("/Helvetica")})
    font[NameObject("/Subtype")] = NameObject("/Type1")
    for start in range(0, len(rows), 50):
        page = writer.add_blank_page(600, 800)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        shown = "".join(f"({row}) Tj T* " for row in rows[start : start + 50])
        stream = ContentStream(None, writer)
        stream.set_data(f"BT /F 7 Tf 14 TL 30 750 Td {shown}ET".encode())
        page.replace_contents(stream)
    return writer


def _mail(paragraphs: list[str]) -> str:
    mail = EmailMessage()
    mail["From"], mail["To"] = "Dana Reyes <dana@example.org>", "Omar Haddad <omar@example.org>"
    mail["Subject"], mail["Date"] = paragraphs[0][:40], "Mon, 5 Jan 2026 09:00:00 +0000"
    mail.set_content("\n\n".join(paragraphs))
    return mail.as_string()


def bookmarks(path: Path, how_many: int) -> None:
    chance, now = random.Random(0), int(time.time())
    links = [
        f'<DT><A HREF="https://example.org/{number}" ADD_DATE="{now - number}">{sentence(chance)[:50]}</A>'
        for number in range(how_many)
    ]
    path.write_text("\n".join(["<!DOCTYPE NETSCAPE-Bookmark-file-1>", "<DL><p>", *links, "</DL><p>"]))


def repository(folder: Path, commits: int) -> None:
    """Make a history of a commit an hour up to now, each changing one of up to 2,000 Python files."""
    chance, now = random.Random(0), int(time.time())
    files = min(commits // 10, 2000)
    stream = []
    for number in range(commits):
        file = chance.randrange(files)
        subject, text = sentence(chance), f"def part_{file}(count):\n    return count + {number}\n"
        when = now - (commits - number) * 3600
        stream.append(
            f"commit refs/heads/main\ncommitter Omar <omar@example.org> {when} +0000\n"
            f"data {len(subject)}\n{subject}\n"
            f"M 644 inline area_{file % 40}/group_{file // 400}/part_{file}.py\ndata {len(text)}\n{text}\n"
        )
    folder.mkdir()
    git(folder, "init", "--quiet", "--initial-branch=main")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream).encode(), check=True)
    git(folder, "reset", "--quiet", "--hard")
