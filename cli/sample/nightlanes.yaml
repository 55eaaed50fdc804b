# The demo's config. With no `models` key, the builtin pair does the work.
vault: vault
state: state
me: Omar
lanes:
  action-items: {sources: [Meetings]}
  codebase-sentinel: {sources: [shop]}
  knowledge-distiller: {sources: [Meetings]}
  report-qa: {sources: [Agents]}
calendar: {sources: [work.ics]}
ingest: {inbox: Inbox}
bookmarks: {sources: [bookmarks.html]}
probes:
  - {kind: freshness, name: NAS backup, path: "backups/*.tar", max_age: 26h}
