"""A report as an Obsidian note: kept findings first, the rest folded below with their reasons."""

from collections.abc import Iterator
from pathlib import Path

from core.config import Config
from core.report import Finding, Report, Verdict
from core.text.markdown import frontmatter, inline, link, source_link
from core.text.phrases import shorten
from review.reports import describe

QUOTE_WIDTH = 600
FOLDED: dict[Verdict, tuple[str, str]] = {
    "PENDING": ("question", "Not reviewed yet"),
    "HELD": ("warning", "Held for a later review"),
    "REJECT": ("failure", "Rejected by the reviewer"),
    "DROP": ("failure", "Dropped by the filter"),
}


def render(report: Report, config: Config) -> str:
    kept = report.with_verdict("KEEP")
    properties = {
        "type": "report",
        "lane": report.lane,
        "date": report.created.date() if report.created else None,
        "status": report.status,
        "kept": len(kept),
        "worker": report.worker,
        "reviewer": report.reviewer,
    }
    blocks = [f"# {inline(report.lane.replace('-', ' ').capitalize())}", _overview(report)]
    if report.judged:
        rows = [f"| {inline(each.name)} | {each.verdict} | {inline(each.remark)} |" for each in report.judged]
        blocks += ["## Verdicts", "\n".join(["| Report | Verdict | Remarks |", "|---|---|---|", *rows])]
    groups: dict[str, list[Finding]] = {}
    for finding in sorted(kept, key=lambda finding: finding.tentative):
        groups.setdefault(finding.group or ("Tentative" if finding.tentative else "Kept"), []).append(finding)
    for title, findings in groups.items():
        blocks += [f"## {inline(title)}", *(_finding(report, each, config) for each in findings)]
    for verdict, (kind, title) in FOLDED.items():
        if findings := report.with_verdict(verdict):
            lines = "\n\n".join(_finding(report, each, config) for each in findings).split("\n")
            blocks.append(_callout(f"[!{kind}]- {title} ({len(findings)})", lines))
    if report.facts:
        rows = [f"| {inline(fact.name)} | {fact.level} | {inline(fact.text)} |" for fact in report.facts]
        blocks += ["## Fact sheet", "\n".join(["| Fact | Level | What code found |", "|---|---|---|", *rows])]
    return frontmatter(properties) + "\n\n".join(blocks) + "\n"


def _overview(report: Report) -> str:
    lines = [report.outage] if report.outage else []
    if report.coverage:
        lines.append(describe.coverage(report.coverage))
    if report.reviewer:
        lines.append(f"Reviewed by {report.reviewer}; the {report.canaries}.")
    if report.self_review:
        lines.append("Self-review: the model that made these findings also judged them.")
    lines += [f"{fact.name}: {fact.text}" for fact in report.facts if fact.level in ("FAIL", "UNKNOWN")][:5]
    kind = "warning" if report.status == "HELD" else "summary"
    return _callout(
        f"[!{kind}] {describe.tally(report.findings).capitalize()}", [inline(line) for line in lines]
    )


def _callout(title: str, lines: list[str]) -> str:
    return "\n".join(f"> {line}".rstrip() for line in (title, *lines))


def _finding(report: Report, finding: Finding, config: Config) -> str:
    return "\n".join(_finding_lines(report, finding, config)).rstrip()


def _finding_lines(report: Report, finding: Finding, config: Config) -> Iterator[str]:
    notes = [
        finding.due and f"due {finding.due:%a} {finding.due}",
        finding.detail and inline(finding.detail),
        finding.tentative and finding.group and "tentative",
        finding.item and f"queue item `{finding.item}`",
        finding.not_queued and f"not queued: {inline(finding.not_queued)}",
    ]
    yield " · ".join([f"- **{inline(finding.claim)}**", *(str(note) for note in notes if note)])
    for evidence in finding.evidence:
        source = report.source(evidence)
        origin = [
            evidence.speaker and inline(evidence.speaker),
            source_link(config.vault, Path(source.path)) if source else "",
            inline(describe.where(evidence)),
        ]
        quote = shorten(evidence.quote.replace("\n", " / "), QUOTE_WIDTH)
        yield f"  > “{inline(quote)}” — {', '.join(filter(None, origin))}"
        yield ""
    if finding.related:
        yield "  See also " + ", ".join(link(config.vault, config.vault / note) for note in finding.related)
    if finding.verdict != "KEEP" and finding.reason:
        yield f"  *{inline(finding.reason)}*"
