"""Decisions, lessons and open questions, by topic and linked to the person's notes."""

from collections import Counter
from typing import TYPE_CHECKING

from core.text.phrases import count
from lanes.knowledge_distiller.replacing import compare_decisions
from lanes.knowledge_distiller.topics import arrange, source_topic
from lanes.runner.job import Job
from lanes.runner.reading import read_sources
from review import decisions
from review.reports import store

if TYPE_CHECKING:
    from core.models.model import Model
    from lanes.runner.statement import Statement

# What a reader is told of each kind in lane.yaml.
LABELS = {"decision": decisions.LABEL, "lesson": "lesson", "question": "open question"}


def gather(job: Job) -> None:
    read_sources(job, _take)
    if job.stored and job.report.findings:
        kinds = Counter(finding.detail for finding in job.report.findings)
        job.fact("Before review", "OK", ", ".join(count(kinds[label], label) for label in LABELS.values()))
        arrange(job)
        # Topics are known only once all is read, and change findings that are already stored.
        store.save(job.run.db, job.stored)
    if not job.report.outage:
        compare_decisions(job)


def _take(job: Job, statement: "Statement", worker: "Model") -> None:
    from lanes.runner.citing import finding_of

    finding = finding_of(job, statement, sorted(worker.about.marks))
    finding.detail = LABELS.get(statement.kind)
    finding.group = source_topic(statement.source)
    job.add(finding)
