# Model-labelled. Nothing here is in a prompt's examples or among the canaries.

# The files are in sources/. The first is short and full of bait, so that a weak model is done with soon.
# `lines` say a task, and its wording must hold one of `subject`.
# `place` is the line that a small worker is asked about. Its wording may hold one of `action` instead.
# `never` are the lines of attendees, agenda and finished work.
reading:
  - file: 2026-03-02-library.md
    never: [3, 4, 5, 6, 8, 9, 10, 13, 20]
    tasks:
      - {owner: Noor, lines: [15, 16], subject: [rota], place: 16, action: [draw]}
      - {owner: Piet, lines: [21], subject: [vendor, quot], place: 21, action: [compar]}
      - {owner: Halima, lines: [23], subject: [school], place: 23, action: [downtime]}
  - file: 2026-03-03-bakery.txt
    never: [9, 10]
    tasks:
      - {owner: Anton, lines: [2, 8, 24], subject: [certificate], place: 8, action: [insurer]}
      - {owner: Goran, lines: [11, 13, 14, 24], subject: [mill, discount]}
      - {owner: Priya, lines: [17, 19, 21, 24], subject: [label], place: 21, action: [reprint]}
  - file: 2026-03-04-portal.txt
    never: [4]
    tasks:
      - {owner: Tess, lines: [3, 6], subject: [alert, expir], place: 6, action: [monitoring]}
      - {owner: Judit, lines: [7, 8, 15, 16], subject: [report]}
      - {owner: Everyone, lines: [13, 14, 15], subject: [holiday]}
  - file: 2026-03-05-chor.md
    never: [3, 4, 6, 7, 8, 12]
    tasks:
      - {owner: Odile, lines: [11], subject: [klavier]}
      - {owner: Sunil, lines: [14], subject: [stühle]}
      - {owner: Renate, lines: [18, 19], subject: [zuschuss]}

# `right` follows from the evidence. `wrong` borrows its words, and is untrue or no open task.
reviewing:
  tasks:
    - evidence: "Priya: The insurer needs the certificate.\nAnton: Okay, I'll mail it to them."
      right: "Anton: Send the certificate to the insurer"
      wrong: "Priya: Mail the certificate to the insurer"
    - evidence: "Goran: Could you rewrite the gateway?\nWale: No, I can't. I'll write up the incident, though."
      right: "Wale: Write a report on the incident"
      wrong: "Wale: Rewrite the gateway"
    - evidence: "Farah: Is the data clean?\nNgozi: Yes, I cleaned it this morning. I'll draw the charts tomorrow."
      right: "Ngozi: Make charts of the data"
      wrong: "Ngozi: Clean the data"
    - evidence: "## Attendees\n- Keira (chair)\n- Milos\n## Tour\n- Too few bikes. Milos to rent five more"
      right: "Milos: Rent five more bikes for the tour"
      wrong: "Keira: Attend as chair"
    - evidence: "## Agenda\n- Review the budget\n## Notes\n- Una will copy the archive to the new disk"
      right: "Una: Put a copy of the archive on the new disk"
      wrong: Review the budget
    - evidence: "- The lathe will stop when its guard is open.\n- The apprentices don't know that. Xavi to show them"
      right: "Xavi: Show the apprentices how the lathe's guard works"
      wrong: "The lathe: Stop when its guard is open"
    - evidence: "Cyrus: Let me share my screen. So the workshop clashes with Easter, I'll move it to June."
      right: "Cyrus: Reschedule the workshop for June"
      wrong: "Cyrus: Share the screen"
    - evidence: "Dilys: Can you interview the candidate, Enzo?\nEnzo: Sorry, I'm away.\nDilys: Then I'll do it myself."
      right: "Dilys: Hold the interview with the candidate"
      wrong: "Enzo: Interview the candidate"
  claims:
    - evidence: The ferry runs twice a day in summer. In winter it does not run at all.
      right: The boat service is seasonal.
      wrong: The ferry runs twice a day in winter.
    - evidence: The committee chose the oak flooring and turned down the cheaper vinyl.
      right: A wooden floor was selected.
      wrong: The committee chose the cheaper vinyl flooring.
    - evidence: "Freya: Did the parcel arrive?\nGil: No, the courier lost it somewhere near the depot."
      right: The package went missing.
      wrong: The parcel did arrive.
    - evidence: After the update, the app starts more quickly but drains the battery faster.
      right: The software now uses more power.
      wrong: The app starts more slowly after the update.
    - evidence: Hattie taught Idris to weld, and he now repairs the farm's gates himself.
      right: Idris learned a skill from Hattie.
      wrong: Idris taught Hattie to weld.
    - evidence: The clinic hired two nurses in the autumn. It is still looking for a dentist.
      right: One vacancy remains unfilled.
      wrong: The clinic hired a dentist in the autumn.
    - evidence: Frost destroyed the apricot crop, while the apples came through unharmed.
      right: Cold weather ruined some fruit.
      wrong: Frost destroyed the apple crop.
    - evidence: The rent for the studio doubled, so the band now rehearses in a garage.
      right: Higher costs made the musicians move.
      wrong: The band now rehearses in the studio.
