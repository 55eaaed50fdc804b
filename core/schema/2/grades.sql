-- The first suite was too easy to earn `capable` on, and its thresholds were fitted to another claim form.
-- The next bench measures both again.
UPDATE grades SET worker = NULL WHERE worker = 'capable';
UPDATE grades SET threshold = NULL;
