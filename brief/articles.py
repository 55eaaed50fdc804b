"""The articles that ingest has summarised since the last brief."""

import sqlite3

from brief.sheet import Article, Brief
from core.config import Config
from vault_ingest.ingest.source_summary import SourceSummary


def new_articles(db: sqlite3.Connection, config: Config, previous: Brief) -> list[Article]:
    rows = db.execute(
        """SELECT digest, page.path FROM ingest_sources AS source
           JOIN ingest_pages AS page ON page.key = 'source ' || source.id
           JOIN written ON written.path = page.path
           WHERE written.at >= ? AND digest IS NOT NULL AND NOT is_link ORDER BY written.at DESC""",
        (previous.told_until,),
    )
    summaries = [(SourceSummary.model_validate_json(digest), note) for digest, note in rows]
    return [
        Article(title=each.title, summary=each.summary, note=str(config.vault / note))
        for each, note in summaries
    ]
