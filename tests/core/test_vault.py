import hashlib
import os
import shutil
from pathlib import Path

import pytest

from core.errors import Failed
from core.vault import Edited


@pytest.fixture
def vault(home):
    with home.open_run() as run:
        yield run.vault


def test_a_write_records_path_and_hash(home, vault):
    assert vault.write(vault.home / "a/Note.md", "é")
    assert not vault.write(vault.home / "a/Note.md", "é")
    assert home.query("SELECT path, sha256 FROM written") == [
        {"path": "Nightlanes/a/Note.md", "sha256": hashlib.sha256("é".encode()).hexdigest()}
    ]


@pytest.mark.parametrize("ours_first", [True, False])
def test_what_a_person_wrote_is_never_overwritten(vault, ours_first):
    note = vault.root / "Note.md"
    if ours_first:
        vault.write(note, "ours")
    note.write_text("theirs")
    assert not vault.may_write(note)
    for read_back in (None, b"an older version"):
        with pytest.raises(Edited):
            vault.write(note, "new", read_back=read_back)
    assert note.read_text() == "theirs"
    assert vault.write(note, "theirs and ours", read_back=b"theirs")


def test_an_edit_during_the_write_wins(vault, monkeypatch):
    note = vault.root / "Note.md"
    vault.write(note, "ours")
    monkeypatch.setattr(os, "fsync", lambda _: note.write_text("theirs"))
    with pytest.raises(Edited):
        vault.write(note, "new")
    assert note.read_text() == "theirs"


def test_an_edit_at_the_last_instant_wins(vault, monkeypatch):
    def save_first(draft, note, replace=Path.replace):
        note.write_text("theirs")
        replace(draft, note)

    note = vault.root / "Note.md"
    vault.write(note, "ours")
    monkeypatch.setattr(Path, "replace", save_first)
    with pytest.raises(Edited):
        vault.write(note, "new")
    assert (note.read_text(), vault.may_write(note)) == ("theirs", False)


@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
def test_a_failed_write_leaves_the_old_file_whole_and_ours(vault, monkeypatch, owner, name):
    def full_disk(*_):
        raise OSError("No space left on device")

    note = vault.home / "Note.md"
    vault.write(note, "old")
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(owner, name, full_disk)
        vault.write(note, "new")
    assert [file.read_text() for file in vault.home.iterdir()] == ["old"]
    assert vault.write(note, "newer")


def test_a_vault_that_drops_out_during_a_step_is_not_written_to(home, vault):
    vault.write(vault.home / "First.md", "ours")
    home.vault.rename(home.root / "away")
    home.vault.mkdir()
    with pytest.raises(Failed, match="Is it mounted"):
        vault.write(vault.home / "Second.md", "ours")
    assert list(home.vault.iterdir()) == []


def test_nothing_is_written_outside_the_vault(home, vault):
    outside = home.write("outside/file.md", "theirs")
    (vault.root / "folder").symlink_to(outside.parent)
    (vault.root / "link.md").symlink_to(outside.parent / "new.md")
    for path in ("folder/new.md", "../outside/new.md", "link.md"):
        with pytest.raises((Failed, Edited)):
            vault.write(vault.root / path, "ours")
    assert list(outside.parent.iterdir()) == [outside]


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_an_unmounted_vault_is_not_made_anew(home, vault, mount_point_stays):
    vault.write(vault.home / "Note.md", "ours")
    shutil.rmtree(home.vault)
    if mount_point_stays:
        home.vault.mkdir()
    with home.open_run() as run, pytest.raises(Failed, match="Is it mounted"):
        run.vault.write(vault.home / "Note.md", "ours")
    assert not vault.home.exists()
