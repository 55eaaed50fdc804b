"""What steps stand on: config, records, state, the step table, models and the vault writer."""
