schedule: "15 6 * * *"
find: |
  The text is a report. List each claim or conclusion that its own other lines contradict, or that goes beyond
  the evidence it gives for it. Give the claim's line first, and then the lines of that evidence.
  A plain observation, advice and a question are none, and most reports have none.
# A finding here disputes a report's claim, so it stands when the reviewer answers no.
question: Do these lines of the report show that its claim is true?
canary_set: reports
queued: false
