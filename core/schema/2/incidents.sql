-- The latest of each kind of incident; see core/state/incidents.py.
CREATE TABLE incidents (
    name TEXT PRIMARY KEY,
    at REAL NOT NULL,
    text TEXT NOT NULL
) WITHOUT ROWID;
