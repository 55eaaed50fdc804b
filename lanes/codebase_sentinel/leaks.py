"""What a commit leaves in history for good, even if the next one takes it out: secrets and huge files."""

import re
from collections.abc import Iterator

from core import clock
from core.text import secrets
from core.text.phrases import count
from facts.repository import signs
from facts.repository.blobs import HUGE, as_source
from facts.repository.changes import Change, Edit, Reader
from facts.repository.checkout import Checkout
from facts.repository.history import Commit
from lanes.codebase_sentinel.code_finding import CodeFinding, only_line
from lanes.codebase_sentinel.memory import digest
from lanes.runner.job import Job

# These are known by the words around them, not by their own shape, so tests and manuals are full of them.
BY_CONTEXT = (
    "password or key",
    "password in a URL",
    "key in a URL",
    "authorization header",
    "JSON web token",
)
# A regular expression or a template that describes a secret.
_PATTERN = r"\(\?|\\[wsdS]|\[\^|\w-\w\]|\{\w*(?:\}|$)"


def search_commits(
    job: Job, checkout: Checkout, commits: list[Commit], changes: list[Change]
) -> list[CodeFinding]:
    deleted = {(change.commit.id, blob) for change in changes if not change.after for blob in change.before}
    changes = [
        change for change in changes if change.after and (change.commit.id, change.after) not in deleted
    ]
    reader = Reader(checkout, changes)
    found = [code_finding for edit in reader.edits(changes) for code_finding in _secrets(checkout, edit)]
    found += [code_finding for commit in commits for code_finding in _in_message(checkout, commit)]
    huge = [change for change in changes if reader.sizes.get(change.after or "", 0) > HUGE]
    found += [
        CodeFinding(
            digest(checkout.common, "huge", change.name),
            "Huge files",
            f"{change.name} was committed at {reader.sizes[change.after or ''] / 1e6:,.0f} MB.",
            f"{change.commit}; every clone will carry it",
        )
        for change in huge
        if all(reader.sizes.get(blob, 0) <= HUGE for blob in change.before)
    ]
    absent = [change for change in changes if change.after not in reader.sizes]
    for unread, why in ((huge, f"over {HUGE // 10**6} MB"), (absent, "not in this partial clone")):
        if names := list(dict.fromkeys(change.name for change in unread)):
            text = f"{count(len(names), 'file')} {why}: {', '.join(names[:5])}"
            job.fact(f"{checkout.name}: not searched", "WARN" if unread is absent else "INFO", text)
    return found


def _secrets(checkout: Checkout, edit: Edit) -> Iterator[CodeFinding]:
    leaks = list(signs.leaks(edit))
    if not leaks:
        return
    name, commit = edit.change.name, edit.change.commit
    source = as_source(checkout, name, edit.rows, clock.local(commit.committed).date())
    is_sample = signs.is_test(name) or not signs.is_ours(name)
    for leak in leaks:
        line = only_line(source, leak.row + 1)
        key = digest(checkout.common, name, line.lines[0].text.strip(), _tag(leak.value))
        if leak.kind in BY_CONTEXT and (is_sample or re.search(_PATTERN, leak.value)):
            claim = "tests, vendored code or patterns have new text that looks like a password."
            yield CodeFinding(key, "Possible secrets", claim, None, True, line, commit.id)
        else:
            claim = f"a secret ({leak.kind}) was committed in {name}."
            advice = f"{commit}; revoke it, since deleting it leaves it in history"
            yield CodeFinding(key, "Secrets", claim, advice, False, line, commit.id)


def _in_message(checkout: Checkout, commit: Commit) -> Iterator[CodeFinding]:
    for secret in secrets.find(commit.message):
        value = commit.message[secret.start : secret.end]
        yield CodeFinding(
            digest(checkout.common, secrets.mask(commit.message).split("\n")[0], _tag(value)),
            "Secrets",
            f"a secret ({secret.kind}) is in the message of commit {commit.id[:8]}.",
            str(commit),
        )


def _tag(secret: str) -> str:
    """Tell a new secret from the one it replaces, with too few bits to test guesses against."""
    return digest(secret)[:3]
