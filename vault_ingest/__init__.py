"""Steps that feed and tend the vault: bookmarks, ingest and the gardener."""
