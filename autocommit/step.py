"""The `autocommit` step: commit what the pipeline wrote, and nothing of the person's."""

from autocommit.changes import Selection, select
from autocommit.commit import commit
from autocommit.repository import NOT_UNDER_GIT, Repository, find, refusal
from autocommit.subject import subject_for
from autocommit.topics import body, plain_subject, topics_of
from core.errors import Held
from core.git import GitError, GitLocked, Overtaken
from core.run import Run
from core.text.phrases import count
from review.queue import checklist

# An editor's plug-in holds git's lock for moments; a longer one is left to the next run.
LOCK_WAIT = 3
# Git's time grows with the square of the paths it is given.
MOST_FILES = 25_000
SECRETS_SHOWN = 5


def autocommit(run: Run) -> str:
    try:
        repository = find(run.vault.root, run.config.home)
        # First, so that the queue note with the person's ticks counts as the pipeline's own writing.
        # While git is between two states, the note on disk may be any commit's.
        if not (repository and repository.unsettled()):
            checklist.sync(run)
        return _commit_pending(run, repository) if repository else NOT_UNDER_GIT
    except GitLocked as error:
        raise Held(f"The commit waits: git is locked. If no git is running, delete {error.lock}") from None
    except Overtaken:
        raise Held("The commit waits: another was made at the same moment") from None
    except GitError as error:
        raise refusal(error) from None


def _commit_pending(run: Run, repository: Repository) -> str:
    selection = select(run, repository)
    for entry in selection.missing:
        text = (
            f"autocommit.include: `{entry}` is not a folder in {repository.top}. Give its path in the vault."
        )
        run.note(f"autocommit include {entry}", "WARN", text)
    for path in selection.with_secrets[:SECRETS_SHOWN]:
        text = (
            f"{path} is not committed: its name or text holds a secret. Take that out, or commit it yourself."
        )
        run.note(f"autocommit secret {path}", "WARN", text)
    if selection.conflicted:
        raise Held(
            f"{selection.conflicted[0]} has a conflict in {repository.top}. Resolve it, and `git add` it"
        )
    if not selection.changes:
        return "Nothing to commit" + _left(selection)
    _require_clear(repository, selection)
    queue = repository.path_of(run.vault.relative(checklist.path(run.config)))
    topics = topics_of(selection.changes, queue)
    subject = subject_for(run, topics)

    # While the model wrote, the person may have edited a file or begun a rebase.
    selection = select(run, repository)
    if not selection.changes:
        return "Nothing to commit" + _left(selection)
    _require_clear(repository, selection)
    if later := len(selection.changes[MOST_FILES:]):
        run.hold(f"Left for the next run: {count(later, 'file')}")
        del selection.changes[MOST_FILES:]
    if (current := topics_of(selection.changes, queue)) != topics:
        subject = plain_subject(current)
    name = commit(repository, selection.changes, subject, body(current))
    run.outcome.extra["commit"] = name
    return f"Committed {count(len(selection.changes), 'file')} as {name}: {subject}" + _left(selection)


def _require_clear(repository: Repository, selection: Selection) -> None:
    if obstacle := repository.obstacle(LOCK_WAIT):
        raise Held(f"The commit of {count(len(selection.changes), 'file')} waits: {obstacle}")


def _left(selection: Selection) -> str:
    parts = [f"{count(number, 'file')} {why}" for why, number in selection.left.items() if number]
    parts += [f"`{entry}`, which is no folder of the repository" for entry in selection.missing]
    return f". Left alone: {', '.join(parts)}" if parts else ""
