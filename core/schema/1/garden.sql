-- What the gardener read in each file, so that it reads only what changed. The last six are JSON.
CREATE TABLE garden_scans (
    path BLOB PRIMARY KEY,
    stamp TEXT NOT NULL,
    generated INTEGER NOT NULL,
    empty INTEGER NOT NULL,
    flaws TEXT NOT NULL,
    links TEXT NOT NULL,
    marks TEXT NOT NULL,
    aliases TEXT NOT NULL,
    tags TEXT NOT NULL,
    anchors TEXT NOT NULL
);

-- The problems of the last run, ignored ones too. `found` is 0 for the baseline.
CREATE TABLE garden_problems (
    key TEXT PRIMARY KEY,
    found REAL NOT NULL
);

-- The latest report. Problems found from `since` on are new in it; `digest` names its set of problems.
CREATE TABLE garden_report (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL,
    since REAL NOT NULL,
    baseline INTEGER NOT NULL,
    digest TEXT NOT NULL,
    written INTEGER NOT NULL
);
