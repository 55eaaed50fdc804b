-- Kept decisions, which outlive their reports. `id` is the finding's, and `citations` a JSON list.
CREATE TABLE decisions (
    id TEXT PRIMARY KEY,
    report INTEGER NOT NULL,
    day TEXT NOT NULL,
    claim TEXT NOT NULL,
    quotes TEXT NOT NULL,
    citations TEXT NOT NULL
);
CREATE INDEX decisions_by_day ON decisions (day);

-- Kept findings on what a later decision does to an earlier one. Either may never have been kept itself.
CREATE TABLE decision_marks (
    earlier TEXT NOT NULL,
    later TEXT NOT NULL,
    how TEXT NOT NULL CHECK (how IN ('replaces', 'repeats')),
    PRIMARY KEY (earlier, later)
) WITHOUT ROWID;

-- The decisions that have been compared with the others.
CREATE TABLE decisions_compared (id TEXT PRIMARY KEY) WITHOUT ROWID;
