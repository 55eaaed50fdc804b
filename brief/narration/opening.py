"""The brief's opening: a model words the top of the sheet, and code decides whether that may stand."""

from brief.narration import narrator
from brief.narration.checks import Sheet, objection
from brief.sheet import Brief, lines
from core.fact import Fact
from core.run import Run, log
from core.text.phrases import count, first_sentence, shorten

NAME = "Narration"
ISSUES_SHOWN = 2
FEWEST_SECONDS = 3


def narrate(run: Run, brief: Brief, earlier: Brief | None, seconds: float) -> None:
    """Give the brief its opening, or a fact that says why it has none."""
    sheet = sheet_for(brief)
    if earlier and earlier.news("delivery") == brief.news("delivery"):
        brief.facts += [line for line in earlier.facts if (line.name, line.kind) == (NAME, "delivery")]
        # Its figures may have drifted since.
        if not objection(earlier.narration, sheet):
            brief.narration, brief.narrator = earlier.narration, earlier.narrator
        return
    if not run.config.models_for("narrator"):
        return
    answer = narrator.Answer(error="no time was left")
    if seconds >= FEWEST_SECONDS:
        answer = narrator.ask(run, sheet.text, seconds)
    said = first_sentence(answer.text)
    if answer.error:
        text = f"No model answered, so code wrote the opening: {shorten(answer.error, 300).rstrip('.')}."
    elif why := objection(said, sheet):
        log.info("discarded, as it %s: %s", why, answer.text)
        text = f"The opening by the model {answer.model} was discarded: it {why}."
    else:
        # A small model copies the sheet's label.
        brief.narration, brief.narrator = said.replace("Problem: ", ""), answer.model
        return
    brief.facts += lines("delivery", Fact(NAME, "INFO", text))


def sheet_for(brief: Brief) -> Sheet:
    """Return what the narrator sees: counts and the worst issues, and no quote from a source."""
    found, issues = brief.findings, brief.issues
    if issues:
        counts = [f"{count(len(issues), 'problem needs', 'problems need')} attention."]
    else:
        counts = [f"All {count(sum(line.level == 'OK' for line in brief.facts), 'check')} passed."]
    # On a bad night, no findings may only mean that nothing was read.
    if found.new or not issues:
        counts.append(
            f"The night brought {count(len(found.new), 'new finding') if found.new else 'no new findings'}."
        )
    if found.due:
        counts.append(f"{count(len(found.due), 'item is', 'items are')} due.")
    if found.waiting:
        counts.append(f"{count(len(found.waiting), 'item awaits', 'items await')} approval.")
    return Sheet(
        [
            (line.entry.lane if line.entry else line.name, shorten(line.text, 160))
            for line in issues[:ISSUES_SHOWN]
        ],
        counts,
    )
