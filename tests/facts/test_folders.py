import errno
import os
import sys
from pathlib import Path

import pytest

from facts.folders import explain, list_files, unread_in


@pytest.fixture
def root(tmp_path):
    names = (
        "a.md B.VTT c.png run.log ~$d.docx .hidden/e.md node_modules/f.md sub/g.txt sub/deep/h.md out/i.md"
    )
    for name in names.split():
        path = tmp_path / "root" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("text")
    return tmp_path / "root"


def names(listing):
    return sorted(Path(file.path).name for file in listing.files)


def test_readable_files_are_listed_once(root):
    listing = list_files([root, root / "sub", root / "a.md"], skip=[root / "out"])

    assert names(listing) == ["B.VTT", "a.md", "g.txt", "h.md"]
    assert (str(root / "a.md"), 4, (root / "a.md").stat().st_mtime_ns) in listing.files
    assert listing.failures == listing.passed_over == []


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("run.log", ["run.log"]),
        ("*.log", ["run.log"]),
        ("*.vtt", ["B.VTT"]),
        ("**/*.md", ["a.md", "h.md", "i.md"]),
        ("s*", ["g.txt", "h.md"]),
        ("sub/**", ["g.txt", "h.md"]),
        ("*/*.txt", ["g.txt"]),
        ("*.pdf", []),
    ],
)
def test_a_root_may_be_a_file_or_a_glob(root, pattern, expected):
    listing = list_files([root / pattern])

    assert (names(listing), listing.failures) == (expected, [])


def test_brackets_in_a_real_folder_name_are_no_pattern(root):
    folder = (root / "sub").rename(root / "[2027] notes")

    assert names(list_files([folder / "*.txt"])) == ["g.txt"]


@pytest.mark.parametrize("missing", ["gone", "gone/*.md"])
def test_a_missing_folder_is_a_failure_that_costs_only_itself(root, missing):
    listing = list_files([root / missing, root / "a.md"])

    assert names(listing) == ["a.md"]
    assert listing.failures[0].startswith(f"{root / 'gone'}: does not exist")


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")
@pytest.mark.parametrize("pattern", [".", "**/*.md"])
def test_an_unreadable_subfolder_is_a_failure(root, pattern):
    (root / "sub").chmod(0)
    listing = list_files([root / pattern])
    (root / "sub").chmod(0o700)

    assert "a.md" in names(listing)
    assert listing.failures == [f"{root / 'sub'}: permission denied. Give this user read access to it."]


def test_macos_privacy_errors_name_the_setting(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")

    assert "Full Disk Access" in explain(PermissionError(errno.EPERM, "Operation not permitted"))


@pytest.mark.parametrize("pattern", [".", "**/*"])
def test_links_do_not_lead_out_or_round(root, pattern):
    sub = root / "sub"
    links = {
        "loop": sub,
        "up": root,
        "away.md": root / "a.md",
        "same.txt": sub / "g.txt",
        "gone.md": sub / "no",
    }
    for name, target in links.items():
        (sub / name).symlink_to(target)

    listing = list_files([sub / pattern])

    assert names(listing) == ["g.txt", "h.md"]
    assert [Path(path).name for path, _ in listing.passed_over] == ["away.md", "gone.md", "up"]


def test_a_root_that_is_a_link_is_followed(root, tmp_path):
    (tmp_path / "link").symlink_to(root / "sub")

    assert names(list_files([tmp_path / "link"])) == ["g.txt", "h.md"]


def test_a_document_that_cannot_be_read_is_named(tmp_path):
    for name in ("Minutes.DOC", "photo.jpg"):
        (tmp_path / name).touch()

    assert [Path(path).name for path, _ in list_files([tmp_path]).passed_over] == ["Minutes.DOC"]


def test_every_file_is_listed_or_accounted_for(tmp_path):
    transcript = '{"segments": [{"start": 0, "text": "Hi"}]}'
    files = {
        "mail/cur/1.host:2,S": "",
        "mail/dovecot-uidlist": "",
        "Inbox": "From \nSubject: x\n",
        "Inbox.msf": "",
        "one.json": transcript,
        "two.json": transcript,
        "two.vtt": "",
        "unknown.json": "{}",
        "plan.xlsx": "",
        "old.rtf": "",
        "old.docx": "",
        ".away.txt.icloud": "",
        "call.m4a": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    listing = list_files([tmp_path])
    documents, media, others = unread_in(listing)

    assert names(listing) == ["1.host:2,S", "Inbox", "old.docx", "one.json", "two.vtt"]
    assert [Path(path).name for path, _ in documents] == ["away.txt", "plan.xlsx", "unknown.json"]
    assert [Path(path).name for path in media] == ["call.m4a"]
    assert {Path(path).name for path in others} == {"dovecot-uidlist", "Inbox.msf", "two.json", "old.rtf"}
