# A finding here disputes a report's claim, so it stands when the reviewer answers no.
question: Do these lines of the report show that its claim is true?
canary_set: reports
queued: false
