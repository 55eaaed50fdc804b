"""What code can know without a model: readers, passages, repository facts and probes."""
