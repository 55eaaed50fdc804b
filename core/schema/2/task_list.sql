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
