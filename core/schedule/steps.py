"""The step table: what runs at night, when, and for how long."""

from dataclasses import dataclass, replace

from core.config import Config
from core.config.lanes import BUILTIN_LANES, DEFAULT_SCHEDULE

MINUTE = 60


@dataclass(frozen=True)
class Step:
    # The name in run records, locks and logs: "review", "lane action-items".
    name: str
    # "module:function", called with the Run. Imported late, to keep start-up short.
    work: str
    schedule: str = ""
    budget: float = 10 * MINUTE
    # How long it waits for its turn at the models.
    max_wait: float = 120 * MINUTE
    # Options that the scheduled command line adds.
    flags: tuple[str, ...] = ()
    # Runs even when the state cannot be opened.
    resilient: bool = False
    # Run by hand on something of the person's choosing, so the brief does not count it as the night's run.
    one_off: bool = False

    @property
    def command(self) -> list[str]:
        return [*self.name.split(), *self.flags]

    @property
    def slug(self) -> str:
        return self.name.replace(" ", "-")


BEFORE_LANES = [
    Step("bench", "lanes.bench:bench", "30 4 * * *", 30 * MINUTE, flags=("--due",)),
    Step("garden", "vault_ingest.garden:garden", "15 5 * * *"),
]
AFTER_LANES = [
    Step("filter", "review.steps:filter_step", "30 6 * * *"),
    Step("review", "review.steps:review_step", "35 6 * * *", 25 * MINUTE),
    Step("bookmarks", "vault_ingest.bookmarks:bookmarks", "0 7 * * *", 20 * MINUTE),
    Step("ingest", "vault_ingest.ingest:ingest", "30 7 * * *", 25 * MINUTE),
    Step("doctor", "brief.doctor:doctor", "55 7 * * *", 2 * MINUTE, flags=("--for-brief",), resilient=True),
    Step("autocommit", "autocommit.step:autocommit", "15 8 * * *", 2 * MINUTE, max_wait=0),
    Step("brief", "brief.step:brief", "55 8 * * *", 50, max_wait=0, resilient=True),
]


def lane_step(config: Config, name: str) -> Step:
    step = Step(
        f"lane {name}", "lanes.runner.step:lane", BUILTIN_LANES.get(name, DEFAULT_SCHEDULE), 20 * MINUTE
    )
    return _timed(config, step)


def named_step(config: Config, name: str) -> Step:
    return _timed(config, next(step for step in BEFORE_LANES + AFTER_LANES if step.name == name))


def night(config: Config) -> list[Step]:
    """Return the steps that this config gives work to, in order."""
    unused = {"bookmarks": not config.bookmarks, "ingest": not config.ingest}
    names = [name for name in BUILTIN_LANES if name in config.lanes]
    names += [name for name in config.lanes if name not in BUILTIN_LANES]
    return [
        *(_timed(config, step) for step in BEFORE_LANES),
        *(lane_step(config, name) for name in sorted(names, key=lambda name: name == "report-qa")),
        *(_timed(config, step) for step in AFTER_LANES if not unused.get(step.name)),
    ]


def _timed(config: Config, step: Step) -> Step:
    timing = config.steps.get(step.name) or config.lanes.get(step.name.partition("lane ")[2])
    if timing is None:
        return step
    return replace(step, schedule=timing.schedule or step.schedule, budget=timing.budget or step.budget)
