import pytest

from core.obsidian import address


@pytest.mark.parametrize(("inside", "file"), [("", "Sync.md"), ("Team", "Team%2FSync.md")])
def test_a_linked_vault_or_a_folder_in_one_opens_under_obsidians_name(tmp_path, inside, file):
    real = tmp_path.resolve() / "Work Vault" / inside
    real.mkdir(parents=True)
    (tmp_path / "Work Vault/.obsidian").mkdir()
    link = tmp_path / "Notes"
    link.symlink_to(real)
    for note in (link / "Sync.md", real / "Sync.md"):
        assert address(link, note) == f"obsidian://open?vault=Work%20Vault&file={file}"
    assert address(link, tmp_path / "Elsewhere.md") is None
