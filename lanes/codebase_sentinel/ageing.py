"""Work that has been uncommitted or unpushed for days."""

import time

from core import clock
from core.clock import DAY
from core.text.phrases import count
from facts.repository import unfinished
from facts.repository.checkout import Checkout
from facts.repository.history import Refs
from facts.repository.unfinished import Unpushed
from lanes.codebase_sentinel.code_finding import CodeFinding
from lanes.codebase_sentinel.memory import Checkpoint, digest
from lanes.runner.job import Job

AGEING = 3 * DAY
# A branch that is not checked out, and has not changed for this long, counts as abandoned.
ABANDONED = 60 * DAY
GROUP = "Ageing work"


def ageing_work(job: Job, checkout: Checkout, refs: Refs, checkpoint: Checkpoint) -> list[CodeFinding]:
    """Also brings the checkpoint's record of this work up to date."""
    return _uncommitted(job, checkout, checkpoint) + _unpushed(job, checkout, refs, checkpoint)


def _uncommitted(job: Job, checkout: Checkout, checkpoint: Checkpoint) -> list[CodeFinding]:
    now = time.time()
    files = {digest(file.name, file.base): file for file in unfinished.uncommitted(checkout)}
    # A file that is saved every day is never old by its own date.
    checkpoint.dirty = {
        key: min(checkpoint.dirty.get(key, now), file.saved or now) for key, file in files.items()
    }
    if files:
        job.fact(f"{checkout.name}: uncommitted", "INFO", count(len(files), "file"))
    old = sorted((since, key) for key, since in checkpoint.dirty.items() if now - since > AGEING)
    if not old:
        return []
    names = ", ".join(files[key].name for _, key in old[:3]) + (", …" if len(old) > 3 else "")
    claim = f"{count(len(old), 'file')} uncommitted since {clock.local(old[0][0]).date()}: {names}"
    return [CodeFinding(digest(checkout.path, old[0]), GROUP, claim)]


def _unpushed(job: Job, checkout: Checkout, refs: Refs, checkpoint: Checkpoint) -> list[CodeFinding]:
    state = digest(refs.tips, refs.remote_tips, sorted(refs.landed), checkout.has_remote)
    if state != checkpoint.refs:
        checkpoint.refs, checkpoint.unpushed = state, list(unfinished.unpushed(checkout, refs))
    branches = [Unpushed(*each) for each in checkpoint.unpushed]
    if branches:
        listed = ", ".join(f"{count(each.commits, 'commit')} on {each.branch}" for each in branches[:10])
        job.fact(f"{checkout.name}: unpushed", "INFO", listed)
    elif refs.tips and not (checkout.has_remote or checkout.bare):
        job.fact(f"{checkout.name}: unpushed", "INFO", "it has no remote, so unpushed work is not counted")
    return [
        CodeFinding(
            digest(checkout.common, each.branch, each.since),
            GROUP,
            f"{count(each.commits, 'commit')} on {each.branch} "
            f"unpushed since {clock.local(each.since).date()}.",
            tentative=age > ABANDONED and each.branch != next(iter(refs.tips)),
        )
        for each in branches
        if (age := time.time() - each.since) > AGEING
    ]
