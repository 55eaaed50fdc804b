"""Runs a lane as a step, and as a one-off on paths."""

import argparse
import importlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from core.config import Config
from core.config.fields import nearest
from core.config.lanes import BUILTIN_LANES
from core.config.load import load
from core.console import conclude
from core.errors import UsageError
from core.execute import execute
from core.run import Outcome, Run
from core.schedule.steps import lane_step
from lanes.runner import custom
from lanes.runner.job import Job
from lanes.runner.reading import read_sources
from lanes.runner.spec import LaneSpec, builtin_spec
from review.queue import checklist
from review.reports import describe
from review.reports.publish import publish


def main(name: str) -> int:
    """The entry point of `python -m lanes.NAME`."""
    parser = argparse.ArgumentParser(prog=f"python -m lanes.{name.replace('-', '_')}")
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--config", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    return conclude(
        f"lane {name}", lambda: run_lane(options.config, name, options.paths), as_json=options.json
    )


def run_lane(config_file: Path | None, name: str, paths: list[Path]) -> Outcome:
    config = load(config_file, optional=bool(paths))
    known = [*BUILTIN_LANES, *config.lanes]
    if name not in known:
        raise UsageError(f"There is no lane `{name}`. Did you mean `{nearest(name, known)}`?")
    if not (paths or name in config.lanes or name == "report-qa"):
        raise UsageError(f"{config.file}: lanes.{name} is not set up. Add its `sources`, or give paths.")
    step = replace(lane_step(config, name), one_off=bool(paths))
    paths = [path.expanduser().resolve() for path in paths]
    outcome = execute(config, step, paths=paths)
    if paths:
        from lanes.runner.one_off import review_and_show

        review_and_show(config, name, paths, outcome)
    return outcome


def lane(run: Run, paths: list[Path] | None = None) -> str:
    name = run.step.name.removeprefix("lane ")
    settings = run.config.lanes.get(name)
    spec, gather = lane_named(run.config, name)
    job = Job(run, spec, paths or (settings.sources if settings else []))
    if settings and settings.probes:
        from facts.probes import run_probes

        job.report.facts += run_probes(run.config, settings.probes)
    gather(job)
    if job.stored:
        # Facts and coverage may have changed since the last batch.
        with job.storing():
            pass
    publish(run)
    report = job.report
    if any(finding.item or finding.update_of for finding in report.findings):
        checklist.sync(run)
    if not job.stored:
        return "Nothing new"
    return f"{describe.tally(report.findings).capitalize()}." + (
        f" {describe.coverage(report.coverage)}" if report.coverage else ""
    )


def lane_named(config: Config, name: str) -> tuple[LaneSpec, Callable[[Job], None]]:
    """Return a lane's spec, and the function that adds a run's facts and findings to its job."""
    settings = config.lanes.get(name)
    if settings and settings.find:
        return custom.spec_of(name, settings), custom.gather
    spec = builtin_spec(name)
    if settings and settings.question:
        # Code cannot plant answers to the user's question, so the canaries fall back to plain claims.
        spec = spec.model_copy(update={"question": settings.question, "canary_set": "claims"})
    # A lane over documents needs no code of its own.
    package = importlib.import_module(f"lanes.{name.replace('-', '_')}")
    return spec, getattr(package, "gather", read_sources)
