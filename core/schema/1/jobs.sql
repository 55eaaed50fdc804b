-- A step is not missed for a time before `since`, when it was installed or given this schedule.
CREATE TABLE expected (
    step TEXT PRIMARY KEY,
    schedule TEXT NOT NULL,
    since REAL NOT NULL
);

-- Other programs' jobs, run through `record`. `step` is "job NAME"; `every` is NULL while it is learnt.
CREATE TABLE jobs (
    step TEXT PRIMARY KEY,
    every REAL
);
