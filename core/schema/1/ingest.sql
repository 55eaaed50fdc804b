-- One row a file of the inbox; `path` is NULL once the file has gone. state: waiting or done.
-- `digest` is the JSON that the index and topic pages are made from, `sha256` the content it tells of,
-- and `listed` whether those pages have it. `is_link` marks an address with no text, which gets no note.
CREATE TABLE ingest_sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB UNIQUE,
    signature TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT 'waiting',
    failures INTEGER NOT NULL DEFAULT 0,
    tried REAL NOT NULL DEFAULT 0,
    sha256 TEXT NOT NULL DEFAULT '',
    is_link INTEGER NOT NULL DEFAULT 0,
    listed INTEGER NOT NULL DEFAULT 1,
    digest TEXT
);
CREATE INDEX ingest_sources_by_content ON ingest_sources (sha256);

-- The checked summary of each part, keyed by the part's text, so that no part is paid for twice.
CREATE TABLE ingest_parts (
    source INTEGER NOT NULL REFERENCES ingest_sources ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    gist TEXT NOT NULL,
    PRIMARY KEY (source, sha256)
);

-- Where each note, topic page and index is, relative to the vault, and the hash of its latest text.
CREATE TABLE ingest_pages (
    key TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    sha256 TEXT NOT NULL DEFAULT ''
);
