# The demo's config. With no `models` key, the builtin pair does the work.
vault: vault
state: state
me: Omar
lanes:
  action-items: {sources: [Meetings]}
  codebase-sentinel: {sources: [shop]}
  opportunity-miner: {sources: [Meetings]}
  knowledge-distiller: {sources: [Meetings]}
  risks: {sources: [Meetings], find: Risks to a deadline, question: "Did someone raise this risk?"}
  report-qa: {sources: [Agents]}
ingest: {inbox: Inbox}
bookmarks: {sources: [bookmarks.html]}
probes:
  - {kind: freshness, name: NAS backup, path: "backups/*.tar", max_age: 26h}
