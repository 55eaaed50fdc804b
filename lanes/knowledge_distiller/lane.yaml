schedule: "50 5 * * 5"
find: >
  List what was decided, what was learned, and which questions are still open at the end of the text, however
  they are worded. A decision is a choice that was made or accepted. A lesson is what experience, a test or a
  study showed. A suggestion, an opinion, a task, a decision that was taken back and a question that got its
  answer are none. List each once. The claim of a question says what is not known or settled.
question: Was this decided, learned or left open as the claim says, and not just suggested or taken back?
canary_set: knowledge
queued: false
kinds:
  decision:
    ask_from: 0.5
    sure_from: 0.6
    word: |
      Write down the decision of that line, as JSON.
      claim: one plain sentence that says what was chosen. Name the thing meant by "it" or "that", and use the excerpt's own words.
  lesson:
    ask_from: 0.4
    sure_from: 0.5
    word: |
      Write down what was learned in that line, as JSON.
      claim: one plain sentence that says what turned out to be so. Name the thing meant by "it" or "that", and use the excerpt's own words.
  question:
    ask_from: 0.5
    sure_from: 0.6
    word: |
      Write down the open question of that line, as JSON.
      claim: one plain sentence that says what is not known or settled. Name the thing meant by "it" or "that", and use the excerpt's own words.
examples:
  - kind: decision
    text: |
      Ida: Bricks or gravel for the north path?
      Per: Bricks cost too much, so, yeah, the other one.
    row: 2
    reply: [{claim: "The north path will be gravel, not bricks."}]
  - kind: decision
    text: |
      ## Greenhouse heater
      - Agreed not to replace it before spring
    row: 2
    reply: [{claim: The greenhouse heater stays until spring.}]
  - kind: lesson
    text: |
      Ida: How did the tulip bulbs do?
      Per: Well, we put them in clay and they just rotted.
    row: 2
    reply: [{claim: The tulip bulbs rotted in clay.}]
  - kind: lesson
    text: |
      ## Seedlings
      - Covering them halved the frost damage
    row: 2
    reply: [{claim: Covering the seedlings halved the frost damage.}]
  - kind: question
    text: |
      Ida: The roses need watering in August.
      Per: Yeah, no idea who does that yet.
    row: 2
    reply: [{claim: Who waters the roses in August is not settled.}]
  - kind: question
    text: |
      ## Pond
      - Does it need a pump? Nobody knew.
    row: 2
    reply: [{claim: It is not known whether the pond needs a pump.}]
