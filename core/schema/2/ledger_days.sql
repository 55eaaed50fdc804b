-- The day that a line first stood in its file, where the file does not date it. `key` as in ledger_lines.
CREATE TABLE ledger_days (
    key INTEGER PRIMARY KEY,
    day TEXT NOT NULL
);
