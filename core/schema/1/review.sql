-- `head` is the report's JSON without its sources and findings. `note` is relative to the vault.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    lane TEXT NOT NULL,
    head TEXT NOT NULL,
    note TEXT NOT NULL UNIQUE,
    changed REAL NOT NULL,
    -- It has findings without a final verdict.
    owed INTEGER NOT NULL DEFAULT 0,
    -- Its files in the vault are behind.
    stale INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX reports_by_change ON reports (changed);

CREATE TABLE report_parts (
    report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('sources', 'findings')),
    position INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (report, kind, position)
) WITHOUT ROWID;

-- state: open, waiting, done or dismissed. `shown` is the state that the queue note last gave it,
-- and `line` the text it was given there. Dates are ISO.
CREATE TABLE queue (
    id TEXT PRIMARY KEY,
    lane TEXT NOT NULL,
    claim TEXT NOT NULL,
    detail TEXT,
    owner TEXT,
    due TEXT,
    state TEXT NOT NULL,
    flag TEXT,
    approved INTEGER NOT NULL DEFAULT 0,
    added TEXT NOT NULL,
    closed TEXT,
    source_date TEXT NOT NULL,
    origin TEXT NOT NULL,
    evidence TEXT,
    path TEXT,
    report TEXT NOT NULL,
    shown TEXT,
    line TEXT
);
CREATE INDEX queue_by_due ON queue (due);
CREATE INDEX queue_by_state ON queue (state);
