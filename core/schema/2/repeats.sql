-- `sha256` is the content that an item cites. `wording` is its claim as repeats are compared, or NULL
-- until that has been worked out.
ALTER TABLE queue ADD COLUMN sha256 TEXT;
ALTER TABLE queue ADD COLUMN wording TEXT;
CREATE INDEX queue_by_wording ON queue (wording, due, source_date);
CREATE INDEX queue_by_path ON queue (path, report);
CREATE INDEX queue_by_content ON queue (sha256, report);

UPDATE queue SET sha256 = (
    SELECT sha256 FROM ledger_files WHERE ledger_files.lane = queue.lane AND ledger_files.path = queue.path
);
