schedule: "20 5 * * *"
find: >
  List the action items: work that someone committed to, was given or was asked to do afterwards, and that is
  still open at the end of the text. Finished or called-off work, a wish, a refusal, an agenda item and a step
  within the meeting are none. List a task once, however often it is said, with the owner and the deadline that
  it ends up with. An owner is a person or a group, never a thing.
tasks: true
question: Did this person commit to this task, or get given it, and is it still to be done?
canary_set: tasks
kinds:
  task:
    ask_from: 0.65
    sure_from: 0.75
    word: |
      Write down the action item of that line, as JSON.
      topic: what is being discussed there, in 2 to 6 of the excerpt's words.
      owner: who will do it. For "I" that is the speaker, for "you" the person spoken to. "Everyone" if all are asked, "" if nobody in particular.
      task: one imperative sentence that a reader understands without the excerpt. Replace "it", "that" and "this" with the thing meant, and use the excerpt's own words.
      due: the words that give its deadline, copied exactly, or "".
examples:
  - kind: task
    text: |
      Ida Berg: The tulip bulbs for the north bed still aren't ordered.
      Per Holm: Yeah, sure, I can, I'll do that by Monday.
    row: 2
    reply: [{topic: tulip bulbs, owner: Per Holm, task: Order the tulip bulbs for the north bed, due: by Monday}]
  - kind: task
    text: |
      ## Greenhouse heater
      - It failed twice in the frost.
      - Ida and Uma to get it serviced (May 3) and label its valves
    row: 3
    reply:
      - {topic: greenhouse heater, owner: Ida and Uma, task: Get the heater serviced, due: May 3}
      - {topic: greenhouse heater, owner: Ida and Uma, task: Label the valves of the heater, due: ""}
  - kind: task
    text: |
      Uma: The pond pump is, like, really loud.
      Ida Berg: Hm, Per, maybe you could ring them about it?
      Per Holm: Okay.
    row: 2
    reply: [{topic: loud pond pump, owner: Per Holm, task: Ring them about the loud pond pump, due: ""}]
