"""Full-text search over the sources."""
