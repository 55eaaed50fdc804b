"""The `bench` step."""

import datetime as dt
from importlib.metadata import version

from core import clock
from core.models.model import Model
from core.models.types import ModelError
from core.run import Run
from lanes.bench import history, measure, report, suite
from lanes.bench.result import Result

# Less than a day, so that a night that starts a little early still measures.
FRESH = dt.timedelta(hours=20)


def bench(run: Run, due: bool = False) -> str:
    past = {name: history.earlier(run.db, name) for name in run.config.models}
    if not past:
        return "No model is configured"
    results, shown = [], []
    # Whichever has waited longest goes first, so that a slow model cannot keep the others from their turn.
    names = sorted(past, key=lambda name: past[name][0].measured.timestamp() if past[name] else 0)
    with run.progress("Measuring the models", len(names)) as advance:
        for name in names:
            if run.out_of_time():
                run.hold(f"The time budget ran out before {name} was measured")
                continue
            result, model = _look_up(run, name)
            if due and past[name] and _stands(past[name][0], result):
                shown.append(past[name][0])
            else:
                if model:
                    _measure(run, model, result, past[name])
                result.regressions = history.regressions(result, past[name])
                history.save(run.db, result)
                results.append(result)
                shown.append(result)
            advance(1)
    shown.sort(key=lambda result: list(past).index(result.model))
    _tell_the_brief(run, shown)
    if results:
        run.outcome.extra["note"] = str(report.publish(run, shown))
    statuses = "; ".join(f"{result.model}: {result.standing()}" for result in shown)
    return statuses if results or not shown else f"No model is due. {statuses}"


def _look_up(run: Run, name: str) -> tuple[Result, Model | None]:
    # Outside the handler: that another step has the models says nothing about this one.
    run.router.wait_for_turn()
    product = f"nightlanes {version('nightlanes')}"
    result = Result(model=name, measured=clock.now(), product=product, suite=suite.load().stamp)
    try:
        model = run.router.model(name)
    except ModelError as error:
        result.error = str(error)
        return result, None
    result.available, result.server, result.identity = True, model.about.server, model.about.identity
    return result, model


def _stands(last: Result, now: Result) -> bool:
    """Whether measuring again would only repeat a recent result."""
    stamps = {(each.identity, each.server, each.product, each.suite) for each in (last, now)}
    is_fresh = dt.timedelta(0) <= now.measured - last.measured < FRESH
    return len(stamps) == 1 and is_fresh and not (now.available and last.error)


def _measure(run: Run, model: Model, result: Result, past: list[Result]) -> None:
    parts = [measure.reviewing, measure.working, measure.speed] if model.about.chats else [measure.reviewing]
    if model.about.chats and past and past[0].reviewing and not past[0].grade:
        # A model too slow for both in one run gets each in turn.
        parts[:2] = measure.working, measure.reviewing
    try:
        for part in parts:
            part(run, model, result)
    except ModelError as error:
        result.error = "the time budget ran out" if run.out_of_time() else str(error)
        run.hold(f"{model.name} was not measured in full: {result.error}")


def _tell_the_brief(run: Run, results: list[Result]) -> None:
    for result in results:
        name = f"Model {result.model}"
        if result.regressions:
            now = f"Not available ({result.error})" if not result.available else "Has become worse"
            run.note(name, "WARN", f"{now}: {'; '.join(result.regressions)}.")
        elif not result.available:
            run.note(name, "INFO", f"Not available, so not measured: {result.error}.")
        elif lost := _lost_roles(run, result):
            run.note(name, "INFO", f"Listed as {' and '.join(lost)}, but passed over: {result.standing()}.")
    if results and not any(result.available for result in results):
        run.hold(f"No model could be measured ({'; '.join(f'{r.model}: {r.error}' for r in results)})")


def _lost_roles(run: Run, result: Result) -> list[str]:
    """Name the roles that the user gave this model and that it may not hold."""
    config = run.config
    demoted = result.grade == "demoted" and not config.models[result.model].grade
    tables = [config.roles, *(lane.roles for lane in config.lanes.values())]
    return [
        role
        for role, lost in (
            ("worker", demoted),
            ("summarizer", demoted),
            ("reviewer", result.reviews is False),
        )
        if lost and any(result.model in (getattr(roles, role) or []) for roles in tables)
    ]
