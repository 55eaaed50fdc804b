schedule: "40 5 * * *"
find: |
  Review this change to a program. Lines that start with + are new, and lines that start with - were removed.
  List each place where the change brings in a bug, opens a security hole or can lose data, as by taking away a
  check that is still needed. Give the changed line first. Style, naming, missing tests and TODO comments are
  none, and most changes have none. Say what the code now does wrong, without a line number.
question: Do these lines of code do what the claim says, and could that cause a fault or a security hole?
canary_set: code
