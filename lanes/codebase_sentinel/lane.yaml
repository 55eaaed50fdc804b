find: |
  Review this change to a program. Lines that start with + are new.
  List each new line that has a bug, opens a security hole or can lose data.
  Style, naming, missing tests and TODO comments are none, and most changes have none.
  Say what the line does wrong, without a line number.
question: Do these lines of code do what the claim says, and could that cause a fault or a security hole?
canary_set: code
