-- How far the sentinel has read each working tree or bare repository, as JSON.
CREATE TABLE checkouts (
    path TEXT PRIMARY KEY,
    mark TEXT NOT NULL
) WITHOUT ROWID;

-- What has been reported or read, by a hash that a rebase does not change.
CREATE TABLE sightings (
    key TEXT PRIMARY KEY
) WITHOUT ROWID;

-- Changed code that a worker has yet to read. depth: 0 unread, 1 skipped by a small worker.
CREATE TABLE hunks (
    key TEXT PRIMARY KEY,
    checkout TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    name TEXT NOT NULL,
    numbers TEXT NOT NULL,
    words INTEGER NOT NULL,
    risk REAL NOT NULL,
    depth INTEGER NOT NULL,
    added REAL NOT NULL
);
