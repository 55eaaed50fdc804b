# Model-labelled. `right` is what both excerpts raise, in other words; `wrong` borrows their words and is not.
- evidence: |
    Marta: I type every receipt into the ledger by hand.
    …
    Jonas: Keying in the receipts took me all of Friday again.
  right: Receipts are entered manually.
  wrong: Receipts reach the ledger automatically.
- evidence: |
    Beth: The VPN dropped three times during my call. The office wifi was fine.
    …
    Imran: The VPN keeps disconnecting.
  right: The VPN connection is unreliable.
  wrong: The office wifi keeps disconnecting.
- evidence: |
    Aiko: Two more clients asked for a dark theme.
    …
    Tomas: Users keep requesting dark mode.
  right: Customers want a dark colour scheme.
  wrong: Clients asked us to remove the dark theme.
- evidence: |
    Lucia: The build takes forever, nearly an hour now.
    …
    Henrik: I lost the morning waiting for the build.
  right: The build needs a very long time.
  wrong: The build keeps failing with errors every hour.
- evidence: |
    Noor: The printer used to jam, but it has been fine since the repair.
    …
    Felix: No trouble with the printer any more.
  wrong: The printer keeps jamming.
- evidence: |
    Guests complain that the rooms facing the street are noisy.
    …
    Another guest could not sleep for the traffic, and moved to a quiet garden room.
  right: Street noise disturbs visitors.
  wrong: Guests complain that the garden rooms are noisy.
- evidence: |
    Chloe: Every Monday I merge the three rota sheets myself.
    …
    Ravi: Combining the rota sheets is so tedious.
  right: Putting the rota sheets together is a chore.
  wrong: Ravi enjoys combining the rota sheets.
- evidence: |
    Ola: Parents keep asking to pay by card. We only take cash.
    …
    Sam: Another parent wanted to pay by card today.
  right: Families would like card payments.
  wrong: Parents keep asking to pay in cash.
- evidence: |
    Petra: New staff can never find the holiday form.
    …
    Yusuf: I had to show two people where the holiday form is.
  right: The holiday form is hard to locate.
  wrong: New staff find the holiday form easily.
- evidence: |
    Ines: The app crashes whenever I attach a photo. Text alone works.
    …
    Karl: It crashed again when I added a picture.
  right: Adding images makes the app fail.
  wrong: The app crashes on text alone.
- evidence: |
    Mina: Payroll is automated now, so nobody retypes the hours.
    …
    Leo: I don't miss retyping the hours for payroll.
  wrong: Staff still retype the hours for payroll.
- evidence: |
    Deliveries from the dairy were late again. The bakery was on time.
    …
    We opened without milk, because the dairy's van came at ten.
  right: The dairy has been delivering behind schedule.
  wrong: Deliveries from the bakery are late.
- evidence: |
    Zoe: I wish the reports could be exported as spreadsheets.
    …
    Anil: Is there any way to get a report into Excel?
  right: People want to export reports to a spreadsheet.
  wrong: People complain that there are too many spreadsheets.
