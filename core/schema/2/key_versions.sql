-- The version of the code that made each set of derived keys. A set that is not listed is at 1.
CREATE TABLE key_versions (
    name TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) WITHOUT ROWID;

-- The ledger is brought up to date a file at a time.
ALTER TABLE ledger_files ADD COLUMN key_version INTEGER NOT NULL DEFAULT 1;
