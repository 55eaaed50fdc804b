"""Commits what the pipeline wrote, and nothing else."""
