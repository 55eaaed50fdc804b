schedule: "50 5 * * 1"
find: >
  List the pains, the wishes for something that does not exist yet, and the chores done by hand. A one-off task,
  a joke and a problem that is solved are none. The claim names the thing concerned and what is wrong or wanted,
  not who said it. Where several messages or days raise one, list it for each.
question: Do the excerpts raise this same pain, request or manual chore, and is it still unsolved?
canary_set: opportunities
queued: false
kinds:
  pain:
    ask_from: 0.4
    sure_from: 0.5
    word: |
      Write down the problem, wish or manual chore of that line, as JSON.
      claim: one short plain sentence that says what is wrong or wanted, not who said it. Name the thing meant by "it" or "that", and use the excerpt's own words.
examples:
  - kind: pain
    text: |
      Ida: Did you use the garden hose?
      Per: Yeah, and, ugh, it's leaking again.
    row: 2
    reply: [{claim: The garden hose leaks.}]
  - kind: pain
    text: |
      ## Pond
      - Visitors keep asking for a bench there
    row: 2
    reply: [{claim: A bench is wanted at the pond.}]
