-- One row each time a configured model is benched. `result` is its entry in the JSON report.
CREATE TABLE bench (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    result TEXT NOT NULL
);
