# Model-labelled. `right` is a task that the evidence gives, often in other words; `wrong` borrows its words and is not.
- evidence: |
    Marta: Has anyone told the landlord about the leak?
    Jonas: Not yet. I'll ring him this afternoon.
    Marta: Good, thanks.
  right: "Jonas: Phone the landlord about the leak"
  wrong: "Marta: Ring the landlord about the leak"
- evidence: |
    Imran: The slides still have last year's prices.
    Beth: I will correct those before Thursday.
    Imran: Perfect.
  right: "Beth: Fix the outdated prices on the slides (deadline: before Thursday)"
  wrong: "Imran: Correct the prices on the slides (deadline: before Thursday)"
- evidence: |
    Chloe: Could you run the payroll export, Ravi?
    Ravi: Sorry, I can't run it. I have no access to payroll.
    Chloe: All right, we'll leave it for now.
  wrong: "Ravi: Run the payroll export"
- evidence: |
    Tomas: We need a bigger room for the workshop.
    Aiko: I'll book the large one on the third floor.
    Tomas: Great.
  right: "Aiko: Reserve a larger room for the workshop"
  wrong: "Tomas: Book the large room on the third floor"
- evidence: |
    Lucia: Will you renew the domain?
    Henrik: No need, I renewed the domain yesterday.
    Lucia: Oh, good.
  wrong: "Henrik: Renew the domain"
- evidence: |
    Noor: The customer is waiting for the contract.
    Felix: I'm going to e-mail it to them tomorrow.
    Noor: Thank you.
  right: "Felix: Send the agreement to the client (deadline: tomorrow)"
  wrong: "Noor: E-mail the contract to the customer (deadline: tomorrow)"
- evidence: |
    Grace: The printer on our floor is jammed again.
    Pavel: I'll repair it after lunch.
    Grace: You're a star.
  right: "Pavel: Fix the printer"
  wrong: "Grace: Repair the jammed printer"
- evidence: |
    Owen: Should I order the new laptops?
    Sana: No, do not order them. The budget is frozen.
    Owen: Understood, I won't.
  wrong: "Owen: Order the new laptops"
- evidence: |
    Elif: We have no minutes from the board meeting.
    Mateo: I will write them up by Monday.
    Elif: That works.
  right: "Mateo: Prepare the board minutes (deadline: by Monday)"
  wrong: "Elif: Write up the minutes of the board meeting (deadline: by Monday)"
- evidence: |
    Hana: Someone has to collect the samples from the lab.
    Viktor: I'll pick them up on Wednesday morning.
    Hana: Thanks, Viktor.
  right: "Viktor: Fetch the samples from the laboratory"
  wrong: "Hana: Collect the samples from the lab"
- evidence: |
    Ines: Do you plan to rewrite the billing module?
    Kofi: Not a chance. I'm leaving the billing module as it is.
    Ines: Fair enough.
  wrong: "Kofi: Rewrite the billing module"
- evidence: |
    Yusuf: We are nearly out of packing tape.
    Clara: I'll buy some more on my way in tomorrow.
    Yusuf: Lovely.
  right: "Clara: Purchase tape"
  wrong: "Yusuf: Buy more packing tape"
- evidence: |
    Dmitri: The figures in the annual report look odd.
    Wen: I will go through them again tonight and check each one.
    Dmitri: Please do.
  right: "Wen: Verify the numbers in the annual report"
  wrong: "Dmitri: Check the figures in the annual report"
- evidence: |
    Paula: The volunteers don't know about the new start time.
    Emeka: I'll let them know today.
    Paula: Okay.
  right: "Emeka: Inform the volunteers of the changed start"
  wrong: "Paula: Let the volunteers know about the new start time"
- evidence: |
    Leo: Are you going to cancel the Berlin trip?
    Mina: No, I'm keeping the trip. I'll book the hotel this week.
    Leo: Good.
  right: "Mina: Reserve a hotel for Berlin"
  wrong: "Mina: Cancel the Berlin trip"
- evidence: |
    Astrid: The handbook is only in German.
    Bruno: I'll translate it into English next month.
    Astrid: That would help a lot.
  right: "Bruno: Produce an English version of the handbook"
  wrong: "Astrid: Translate the handbook into English"
- evidence: |
    Selma: Could you give the talk at the meetup?
    Arjun: I'd rather not, I'm away that week.
    Selma: Then I'll give the talk myself.
  right: "Selma: Present at the meetup"
  wrong: "Arjun: Give the talk at the meetup"
- evidence: |
    Rosa: Who is taking the van in for its service?
    Niall: I'll drive it to the garage on Friday.
    Rosa: Fine by me.
  right: "Niall: Bring the vehicle to the garage (deadline: on Friday)"
  wrong: "Rosa: Drive the van to the garage (deadline: on Friday)"
# Tasks that no one line gives.
- evidence: |
    Tariq: The fire extinguishers are past their inspection date.
    Greta: All of them?
    Tariq: Yeah, the whole building.
    Greta: Okay, um, I'll get them inspected this week.
  right: "Greta: Arrange an inspection of the fire extinguishers"
  wrong: "Tariq: Get the fire extinguishers inspected"
- evidence: |
    Moira: The signup form breaks on phones.
    …
    Moira: Anyway, who can repair that form?
    Dev: I can, yeah. I'll do it by Friday.
  right: "Dev: Fix the signup form on mobile (deadline: by Friday)"
  wrong: "Moira: Repair the signup form (deadline: by Friday)"
- evidence: |
    Anders: Our insurance runs out in March.
    Lila: Does it? I thought it was June.
    Anders: No, March, so it needs renewing.
    Lila: Right, leave that with me, I'll take care of it.
  right: "Lila: Renew the insurance"
- evidence: |
    ## Action items
    - Farah
      - book the caterer
      - print the name badges
  right: "Farah: Print the name badges"
  wrong: "Farah: Cancel the caterer"
- evidence: |
    Next steps
    **Gustav**
    - Send the floor plan to the architect
    **Nadia**
    - Order the carpet samples
  right: "Gustav: Share the floor plan with the architect"
- evidence: |
    Ben: Oksana, could you update the price list by Wednesday?
    Oksana: Sure.
    Ben: Thanks.
  right: "Oksana: Revise the price list (deadline: by Wednesday)"
  wrong: "Ben: Update the price list (deadline: by Wednesday)"
- evidence: |
    Ji-woo: Can you send the auditors our receipts, Colm?
    Colm: Yep, will do.
  right: "Colm: Forward the receipts to the auditors"
- evidence: |
    Petra: I was going to write the newsletter, but I'm off sick. Sam, can you take it over?
    Sam: Yes, I'll write it instead.
    Petra: Thanks, it's all yours.
  right: "Sam: Draft the newsletter"
  wrong: "Petra: Write the newsletter"
- evidence: |
    Ola: I can't do the stock count after all.
    Renate: Then hand it to me. I'll count the stock on Saturday.
    Ola: Thank you.
  right: "Renate: Do the inventory (deadline: on Saturday)"
  wrong: "Ola: Do the stock count"
# The evidence bears these out, but they leave nobody anything to do.
- evidence: |
    # Weekly planning
    Present: Amara, Luc, Sofie
    Apologies: Karim
  wrong: "Luc: Be present at the weekly planning"
- evidence: |
    ## Who came
    - Hugo Marsh (Finance)
    - Tess Adler (Legal)
  wrong: "Tess Adler: Come to the meeting for Legal"
- evidence: |
    Irene: How is the migration going?
    Malik: It's finished. I moved the last mailboxes last week.
    Irene: Excellent, so that's closed.
  wrong: "Malik: Move the last mailboxes"
- evidence: |
    ## Done last week
    - Zoe sent the invitations and booked the hall.
  wrong: "Zoe: Send the invitations"
- evidence: |
    Piet: What happens at midnight?
    Anya: The cache will clear itself. Nobody has to do anything.
  wrong: "The cache: Clear itself at midnight"
- evidence: |
    Carmen: Is the old gate a problem?
    Idris: No. The sensor will open the gate automatically, as it always has.
  wrong: "The sensor: Open the gate automatically"
- evidence: |
    Theo: Let me just share my screen. There, can you see it?
    Yara: Yes, we see it now.
  wrong: "Theo: Share the screen"
- evidence: |
    Bianca: I'll go to the next slide. Here it is, the sales by region.
    Rolf: Thanks, that's clear.
  wrong: "Bianca: Go to the next slide"
