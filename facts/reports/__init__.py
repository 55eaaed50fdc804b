"""Facts about reports that this pipeline or another agent wrote."""
