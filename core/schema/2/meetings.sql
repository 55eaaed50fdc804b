-- A meeting that a lane has read. `people` is a JSON list, and `seen` the day of the first brief that knew it.
-- `note` is relative to the vault, and `digest` the hash of the text last written there.
CREATE TABLE meetings (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    sha256 TEXT,
    date TEXT NOT NULL,
    title TEXT NOT NULL,
    series TEXT NOT NULL,
    people TEXT NOT NULL,
    seen TEXT NOT NULL,
    note TEXT UNIQUE,
    digest TEXT,
    stale INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX meetings_by_path ON meetings (path, date);
CREATE INDEX meetings_by_content ON meetings (sha256);
CREATE INDEX meetings_by_series ON meetings (series, date);
CREATE INDEX meetings_by_staleness ON meetings (stale, date);

-- What one report has of a meeting: its kept findings as JSON, and how many await review.
-- A copy, since old reports are pruned.
CREATE TABLE meeting_readings (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE,
    report INTEGER NOT NULL,
    points TEXT NOT NULL,
    unreviewed INTEGER NOT NULL,
    PRIMARY KEY (meeting, report)
) WITHOUT ROWID;

-- The version of each report that those copies are from.
CREATE TABLE meeting_reports (
    report INTEGER PRIMARY KEY REFERENCES reports ON DELETE CASCADE,
    changed REAL NOT NULL
);
