"""The git repository that holds the vault, and whether a commit may be made in it now."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from core import clock
from core.errors import Failed
from core.fact import Fact
from core.git import GitError, NotARepository, under_way
from core.text.phrases import shorten
from facts.vault.notes import obsidian_settings

if TYPE_CHECKING:
    from autocommit.vault_git import VaultGit

NOT_UNDER_GIT = "The vault is not under git, so nothing is committed. Run `git init` in it to keep a history"


@dataclass(frozen=True)
class Repository:
    top: Path
    git_folder: Path
    # The vault's path from the top: "" or "notes/".
    prefix: str
    git: "VaultGit"
    # Where the repository lies in the vault, if the pipeline's folder is one of its own: "Nightlanes/".
    inside: str = ""

    def path_of(self, in_vault: str) -> str:
        """Return the path from the top for a path from the vault."""
        return self.prefix + in_vault.removeprefix(self.inside)

    def branch(self) -> str:
        """The branch checked out, even one with no commits yet; empty if HEAD is detached."""
        return str(self.git.branch("--show-current"))

    def unsettled(self) -> str:
        """Why the files on disk are no branch's, with the fix; empty if they are."""
        if work := under_way(self.git_folder):
            return f"{work} is under way in {self.top}. Finish or abort it"
        if not self.branch():
            return f"HEAD is detached in {self.top}. Switch to a branch"
        return ""

    def obstacle(self, max_wait: float = 0) -> str:
        """Why a commit has to wait, with the fix; empty if it need not. A lock gets `max_wait` seconds."""
        if why := self.unsettled():
            return why
        lock = self.git_folder / "index.lock"
        give_up = time.monotonic() + max_wait
        while lock.exists() and time.monotonic() < give_up:
            time.sleep(0.1)
        try:
            since = clock.local(lock.stat().st_mtime)
        except FileNotFoundError:
            return ""
        return f"git has been locked since {since:%Y-%m-%d %H:%M}. If no git is running, delete {lock}"


def find(vault: Path, home: Path | None = None) -> Repository | None:
    """Return the vault's repository, which may start above it. Raises GitError if git cannot use it.

    If the pipeline's folder, `home`, is a submodule or a repository of its own, that one is returned.
    """
    if home and home != vault and (home / ".git").exists() and (own := find(home)):
        return replace(own, inside=f"{home.relative_to(vault).as_posix()}/")
    real = vault.resolve()
    # Looked for first, so that a person who does not use git need not install it.
    if not any((folder / ".git").exists() for folder in (real, *real.parents)):
        return None
    try:
        from autocommit.vault_git import VaultGit
    except ImportError:
        # GitPython runs git as it is imported.
        raise GitError("git could not be started. Install it, or put it on the PATH") from None
    git = VaultGit(real)
    try:
        top, git_folder = Path(git.rev_parse("--show-toplevel")), Path(git.rev_parse("--absolute-git-dir"))
    except NotARepository:
        if (real / ".git").exists():
            raise
        return None
    prefix = git.rev_parse("--show-prefix")
    # Git passes over a damaged repository, to one above that may be public.
    if prefix and (real / ".git").exists():
        raise GitError(f"{real / '.git'} is damaged")
    # A repository of dotfiles is often public, and the vault is in it only by accident.
    if prefix and top == Path.home().resolve() and not git.ls_files():
        return None
    return Repository(top, git_folder, prefix, VaultGit(top))


def refusal(error: GitError) -> Failed:
    return Failed(f"Git cannot be used in the vault: {shorten(str(error), 400)}")


def git_facts(vault: Path) -> list[Fact]:
    """For `doctor`: the state of the vault's git, and whether obsidian-git would publish our commits."""
    try:
        repository = find(vault)
        if repository is None:
            return [Fact("vault git", "INFO", f"{NOT_UNDER_GIT}.")]
        if obstacle := repository.obstacle():
            state = Fact("vault git", "WARN", f"Nothing can be committed: {obstacle}.")
        else:
            state = Fact("vault git", "OK", f"Commits go to {repository.branch()} in {repository.top}.")
        if _plugin_pushes(vault) and repository.git.remote():
            text = (
                "The Obsidian Git plug-in pushes on a timer, and will publish the night's notes. "
                "To keep them here, turn its push off or list their folder in .gitignore."
            )
            return [state, Fact("obsidian-git", "INFO", text)]
    except GitError as error:
        return [Fact("vault git", "FAIL", str(refusal(error)))]
    return [state]


def _plugin_pushes(vault: Path) -> bool:
    settings = obsidian_settings(vault, "plugins/obsidian-git/data.json")
    try:
        enabled = b'"obsidian-git"' in (vault / ".obsidian/community-plugins.json").read_bytes()
    except OSError:
        # Settings with no list of plug-ins beside them: better a needless notice than a missed one.
        enabled = True
    pushes_with_commits = settings.get("autoSaveInterval") and not settings.get("disablePush")
    return enabled and bool(pushes_with_commits or settings.get("autoPushInterval"))
