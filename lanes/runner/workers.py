"""How a lane's workers take turns: each gets what those before it left."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from facts.ledger import READ, SKIPPED
from lanes.runner.job import Job

if TYPE_CHECKING:
    from core.models.model import Model


def depth_of(worker: "Model") -> int:
    """Return the depth up to which a worker takes on text. What a small one skips waits for a capable one."""
    return READ if worker.capable else SKIPPED


def take_turns(job: Job, read: Callable[["Model"], None], is_waiting: Callable[[int], bool]) -> int:
    """Have each live worker `read` until nothing waits below its depth. Return the last worker's depth."""
    depth = SKIPPED
    for worker in job.run.router.live("worker", job.lane.name):
        depth = depth_of(worker)
        read(worker)
        if job.run.out_of_time() or not is_waiting(depth):
            break
    return depth


def why_left(job: Job, last_error: str) -> str:
    """Say why the workers left something; empty if none gave a reason."""
    reasons = [last_error, *job.run.router.why_not("worker", job.lane.name)]
    return "; ".join(reason for reason in reasons if reason)


def may_have_capable_worker(job: Job) -> bool:
    """Answered from the config and the state, so that a night with nothing new calls no server."""
    config = job.run.config
    stated = [config.models[name].grade for name in config.models_for("worker", job.lane.name)]
    measured = job.run.db.execute("SELECT 1 FROM grades WHERE worker = 'capable'").fetchone()
    return "capable" in stated or bool(measured)
