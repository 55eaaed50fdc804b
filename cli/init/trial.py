"""Has the worker read a sample meeting and the gate judge a sample finding, to show that a night can work."""

import tempfile
from pathlib import Path

from cli.init.dialogue import Dialogue
from core.config import Config
from core.errors import Failed
from core.execute import execute
from core.files import sha256
from core.models.model import Model
from core.models.types import ModelError
from core.report import Evidence, Finding, Report, ReportSource
from core.run import Run
from core.schedule.steps import MINUTE, Step

TRIAL = Step("init", "cli.init.trial:trial", budget=5 * MINUTE, max_wait=MINUTE, one_off=True)
QUOTE = "I will send the budget to Omar by Friday."
MEETING = f"Omar: Where are we with the budget?\nDana: {QUOTE}\nOmar: Good, thanks.\n"
CLAIM = "Dana will send the budget to Omar by Friday."


def run_trial(config: Config, talk: Dialogue) -> str:
    talk.say(f"Asking the worker about a sample meeting, and passing a finding through the gate: “{CLAIM}”")
    outcome = execute(config, TRIAL)
    if outcome.status != "ok":
        raise Failed(outcome.summary)
    return outcome.summary


def trial(run: Run) -> str:
    from review.gate import judge_report

    # As if the worker had made it, so that the rule of two models is tried too.
    worker = run.router.pick("worker")
    evidence = Evidence(source=1, quote=QUOTE, lines=(2, 2), speaker="Dana")
    finding = Finding(claim=CLAIM, owner="Dana", evidence=[evidence], made_by=sorted(worker.about.marks))
    with tempfile.TemporaryDirectory() as folder:
        meeting = Path(folder) / "sample.txt"
        meeting.write_text(MEETING)
        _ask_worker(worker, meeting)
        source = ReportSource(id=1, path=str(meeting), sha256=sha256(MEETING.encode()))
        report = Report(lane="action-items", canary_set="tasks", sources=[source], findings=[finding])
        judge_report(run, report)
    if finding.verdict != "KEEP":
        why = f"{finding.verdict}: {finding.reason}"
        run.hold(f"The sample finding did not pass the gate. {why} `nightlanes doctor` gives the fix")
        return ""
    label = "Self-review" if report.self_review else "Review"
    return f"The sample was kept. {label}: {finding.reason} The {report.canaries}"


def _ask_worker(worker: Model, meeting: Path) -> None:
    """Send the prompt that an unbenched worker gets at night. How well it answers is for the bench to say."""
    from lanes.runner.spec import builtin_spec
    from lanes.runner.stating import Place, state
    from lanes.runner.unread import open_source

    source = open_source(str(meeting))
    place = next(Place(at, "task", 1) for at, line in enumerate(source.lines) if QUOTE in line.text)
    (answer,) = state(worker, builtin_spec("action-items"), source, [place])
    if isinstance(answer, ModelError):
        raise Failed(f"The worker failed on a sample meeting: {answer}. Put another first in `roles.worker`")
