-- Each reviewer's latest pass of the canaries. A failure removes it.
CREATE TABLE passed_exams (
    identity TEXT PRIMARY KEY,
    threshold REAL NOT NULL,
    right_answers INTEGER NOT NULL,
    wrong_answers INTEGER NOT NULL,
    at REAL NOT NULL
);
