"""Whether the models are up, and whether each role has one that may hold it."""

import sqlite3
from dataclasses import replace

from brief.doctor.check import Check
from core.config import Config
from core.config.models import BUILTIN_JUDGE, Role
from core.config.probes import ModelsProbe
from core.fact import Fact
from core.models.grades import Grade, grade_of
from core.models.router import none_available, unfit
from core.models.types import About, ModelUnavailable
from facts.probes.models import look_at_models
from review.reviewer import IS_THE_MAKER

SECONDS = 15
ADD_A_JUDGE = f"Add a second model, such as `judge: {{builtin: {BUILTIN_JUDGE}}}`, to the reviewers"


def grades(db: sqlite3.Connection) -> dict[str, Grade]:
    return {identity: grade_of(db, identity) for (identity,) in db.execute("SELECT identity FROM grades")}


def checks(config: Config, graded: dict[str, Grade]) -> list[Check]:
    found = look_at_models(config.models, SECONDS)
    probes = [probe for probe in config.probes if isinstance(probe, ModelsProbe)]
    probed = {name for probe in probes for name in probe.models or config.models}
    results, live = [], {}
    for name, about in found.items():
        if isinstance(about, ModelUnavailable):
            text = f"{str(about).rstrip('.')}."
            results.append(
                Check.of(f"model {name}", "WARN", text, subject=str(about), in_brief=name in probed)
            )
            continue
        grade = graded.get(about.identity, Grade())
        live[name] = about, replace(grade, worker=config.models[name].grade or grade.worker)
        benched = "" if about.identity in graded else " Not benched yet."
        text = f"{about.identity.partition('@')[0]} on {about.server}.{benched}"
        results.append(Check.of(f"model {name}", "OK", text))

    # A lane is checked apart only where it has roles of its own.
    for lane in ["", *(name for name, own in config.lanes.items() if own.roles.worker or own.roles.reviewer)]:
        worker = _role(config, live, "worker", lane)
        results += [worker, _review(config, live, lane)] if worker.fact.level == "OK" else [worker]
    if config.ingest:
        results.append(_role(config, live, "summarizer", ""))
    return results


def _fit(config: Config, live: dict[str, tuple[About, Grade]], role: Role, lane: str) -> list[str]:
    return [name for name in config.models_for(role, lane) if name in live and not unfit(*live[name], role)]


def _role(config: Config, live: dict[str, tuple[About, Grade]], role: Role, lane: str) -> Check:
    name = f"{lane} {role}".strip()
    if fit := _fit(config, live, role, lane):
        return Check.of(name, "OK", f"{', then '.join(fit)}.")
    listed = config.models_for(role, lane)
    reasons = "; ".join(f"{n}: {unfit(*live[n], role) if n in live else 'not up'}" for n in listed)
    text = f"No model can do this ({reasons or 'none is listed'}). Start one, or add one to `roles.{role}`."
    is_needed = bool(config.lanes) or role == "summarizer"
    return Check.of(name, "FAIL" if is_needed else "INFO", text, subject=none_available(role))


def _review(config: Config, live: dict[str, tuple[About, Grade]], lane: str) -> Check:
    name = f"{lane} reviewer".strip()
    worker = _fit(config, live, "worker", lane)[0]
    fit = _fit(config, live, "reviewer", lane)
    if others := [other for other in fit if not live[other][0].may_be(live[worker][0].marks)]:
        return Check.of(name, "OK", f"{', then '.join(others)}.")
    if fit and config.review.allow_self:
        text = f"Only one usable model: {worker} reviews its own findings, a weak check. {ADD_A_JUDGE}."
        return Check(Fact(name, "WARN", text), by_choice=True)
    alike = [other for other in fit if other != worker]
    why = f" ({', '.join(alike)} cannot be told from it)" if alike else ""
    text = (
        f"Only one usable model, {worker}{why}, so its findings are held unreviewed. "
        f"{ADD_A_JUDGE}, or set `review: {{allow_self: true}}`."
    )
    return Check.of(name, "WARN", text, subject=IS_THE_MAKER)
