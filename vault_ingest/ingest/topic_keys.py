"""Keeps each topic on its page when the way that terms become keys changes."""

import sqlite3

from core.state import rekeying
from vault_ingest.ingest.source_summary import SourceSummary
from vault_ingest.ingest.subjects import key_of

# Raise it when `key_of` changes, as it does with the stemmer.
KEY_VERSION = 1


def update_topic_keys(db: sqlite3.Connection) -> None:
    """Make the keys anew from the subjects' names. A term that is no source's subject has only its key."""
    with rekeying(db, "topics", KEY_VERSION) as outdated:
        if not outdated:
            return
        rows = db.execute("SELECT id, digest FROM ingest_sources WHERE digest NOT NULL")
        digests = {source: SourceSummary.model_validate_json(text) for source, text in rows}
        new = {key: key_of(name) for digest in digests.values() for key, name in digest.subjects.items()}
        for source, digest in digests.items():
            digest.subjects = {new[key]: name for key, name in digest.subjects.items()}
            digest.quotes = {new.get(key, key): quote for key, quote in digest.quotes.items()}
            db.execute(
                "UPDATE ingest_sources SET digest = ? WHERE id = ?", (digest.model_dump_json(), source)
            )
        db.executemany(
            "UPDATE OR IGNORE ingest_pages SET key = ? WHERE key = ?",
            [(f"topic {key}", f"topic {old}") for old, key in new.items()],
        )
