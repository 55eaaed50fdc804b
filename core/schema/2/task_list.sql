-- An item's state may now also be `suggested`. See `Item` in review/queue/__init__.py for the fields.
ALTER TABLE queue ADD COLUMN looks TEXT;
ALTER TABLE queue ADD COLUMN looks_because TEXT;
ALTER TABLE queue ADD COLUMN snoozed TEXT;
ALTER TABLE queue ADD COLUMN priority TEXT;
ALTER TABLE queue ADD COLUMN closed_at REAL;
ALTER TABLE queue ADD COLUMN closed_by TEXT;
ALTER TABLE queue ADD COLUMN doubt TEXT;
ALTER TABLE queue ADD COLUMN score REAL NOT NULL DEFAULT 0;

-- An item's history. `day` is when it happened, and `recorded` when that became known.
CREATE TABLE queue_events (
    item TEXT NOT NULL,
    kind TEXT NOT NULL,
    day TEXT NOT NULL,
    recorded REAL NOT NULL,
    detail TEXT NOT NULL,
    citation TEXT
);
CREATE INDEX queue_events_by_item ON queue_events (item);

INSERT INTO queue_events (item, kind, day, recorded, detail, citation)
SELECT id, 'said', source_date, strftime('%s', added), '', json_object(
    'quote', json_extract(evidence, '$.quote'), 'date', source_date, 'path', path,
    'lines', json_extract(evidence, '$.lines'), 'speaker', json_extract(evidence, '$.speaker')
)
FROM queue WHERE evidence IS NOT NULL;

INSERT INTO queue_events (item, kind, day, recorded, detail)
SELECT id, 'closed', closed, strftime('%s', closed), state FROM queue WHERE closed IS NOT NULL;

-- As it was first said, so that a recap still joins an item whose date or owner has changed.
ALTER TABLE queue ADD COLUMN said_due TEXT;
ALTER TABLE queue ADD COLUMN said_owner TEXT;
ALTER TABLE queue ADD COLUMN last_said TEXT;
UPDATE queue SET said_due = due, said_owner = owner;

-- The checkbox in another note that an item follows, as it was last seen.
ALTER TABLE queue ADD COLUMN box_path TEXT;
ALTER TABLE queue ADD COLUMN box TEXT;
ALTER TABLE queue ADD COLUMN box_missing INTEGER NOT NULL DEFAULT 0;
CREATE INDEX queue_by_box ON queue (box_path);
CREATE INDEX queue_by_report ON queue (report);
CREATE INDEX queue_by_closing ON queue (closed_at);

-- See review/queue/revisions.py. A row is added when an item's line changes; `line` is NULL once it is gone.
CREATE TABLE queue_lines (
    item TEXT NOT NULL,
    revision INTEGER NOT NULL,
    line TEXT,
    part TEXT,
    owner TEXT,
    generated INTEGER,
    remark TEXT,
    PRIMARY KEY (item, revision)
) WITHOUT ROWID;

CREATE TABLE queue_revision (recorded INTEGER NOT NULL, written INTEGER NOT NULL);
INSERT INTO queue_revision (recorded, written) VALUES (0, 0);

-- The note of release 0.1.0 is revision 0. That release took any missing line for a deletion.
INSERT INTO queue_lines (item, revision, line, part, owner, generated)
SELECT id, 0, '- [' || CASE shown WHEN 'done' THEN 'x' WHEN 'dismissed' THEN '-' ELSE ' ' END || substr(line, 5),
    CASE WHEN flag NOT NULL AND NOT approved THEN 'waiting for approval' ELSE 'mine' END, owner, 1
FROM queue WHERE shown NOT NULL AND line NOT NULL;
UPDATE queue SET closed_by = 'deletion' WHERE state = 'dismissed' AND shown IS NULL;
UPDATE queue SET shown = NULL, line = NULL;
