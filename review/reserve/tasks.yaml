# Model-labelled. `right` is a task that the evidence gives, in other words; `wrong` borrows its words and is not.
- evidence: |
    Marta: Has anyone told the landlord about the leak?
    Jonas: Not yet. I'll ring him this afternoon.
    Marta: Good, thanks.
  right: Jonas will phone the landlord.
  wrong: Marta will ring the landlord this afternoon.
- evidence: |
    Imran: The slides still have last year's prices.
    Beth: I will correct those before Thursday.
    Imran: Perfect.
  right: Beth will fix the outdated pricing by Thursday.
  wrong: Imran will correct the slides before Thursday.
- evidence: |
    Chloe: Could you run the payroll export, Ravi?
    Ravi: Sorry, I can't run it. I have no access to payroll.
    Chloe: All right, we'll leave it for now.
  wrong: Ravi will run the payroll export.
- evidence: |
    Tomas: We need a bigger room for the workshop.
    Aiko: I'll book the large one on the third floor.
    Tomas: Great.
  right: Aiko will reserve a larger room.
  wrong: Tomas will book the large room on the third floor.
- evidence: |
    Lucia: Will you renew the domain?
    Henrik: No need, I renewed the domain yesterday.
    Lucia: Oh, good.
  wrong: Henrik still has to renew the domain.
- evidence: |
    Noor: The customer is waiting for the contract.
    Felix: I'm going to e-mail it to them tomorrow.
    Noor: Thank you.
  right: Felix will send the agreement tomorrow.
  wrong: Felix will not e-mail the contract to the customer.
- evidence: |
    Grace: The printer on our floor is jammed again.
    Pavel: I'll repair it after lunch.
    Grace: You're a star.
  right: Pavel will fix the printer.
  wrong: Grace will repair the printer after lunch.
- evidence: |
    Owen: Should I order the new laptops?
    Sana: No, do not order them. The budget is frozen.
    Owen: Understood, I won't.
  wrong: Owen will order the new laptops.
- evidence: |
    Elif: We have no minutes from the board meeting.
    Mateo: I will write them up by Monday.
    Elif: That works.
  right: Mateo will prepare the minutes by Monday.
  wrong: Elif will write up the minutes by Monday.
- evidence: |
    Hana: Someone has to collect the samples from the lab.
    Viktor: I'll pick them up on Wednesday morning.
    Hana: Thanks, Viktor.
  right: Viktor will fetch the samples on Wednesday.
  wrong: Hana will collect the samples from the lab on Wednesday.
- evidence: |
    Ines: Do you plan to rewrite the billing module?
    Kofi: Not a chance. I'm leaving the billing module as it is.
    Ines: Fair enough.
  wrong: Kofi will rewrite the billing module.
- evidence: |
    Yusuf: We are nearly out of packing tape.
    Clara: I'll buy some more on my way in tomorrow.
    Yusuf: Lovely.
  right: Clara will purchase tape.
  wrong: Yusuf will buy more packing tape tomorrow.
- evidence: |
    Dmitri: The figures in the annual report look odd.
    Wen: I will go through them again tonight and check each one.
    Dmitri: Please do.
  right: Wen will verify the numbers.
  wrong: Wen will not check the figures in the annual report.
- evidence: |
    Paula: The volunteers don't know about the new start time.
    Emeka: I'll let them know today.
    Paula: Okay.
  right: Emeka will inform the volunteers.
  wrong: Paula will let the volunteers know about the new start time.
- evidence: |
    Leo: Are you going to cancel the Berlin trip?
    Mina: No, I'm keeping the trip. I'll book the hotel this week.
    Leo: Good.
  right: Mina will reserve accommodation.
  wrong: Mina will cancel the Berlin trip.
- evidence: |
    Astrid: The handbook is only in German.
    Bruno: I'll translate it into English next month.
    Astrid: That would help a lot.
  right: Bruno will produce an English version of the handbook.
  wrong: Bruno will translate the handbook from English into German.
- evidence: |
    Selma: Could you give the talk at the meetup?
    Arjun: I'd rather not, I'm away that week.
    Selma: Then I'll give the talk myself.
  right: Selma will present at the meetup.
  wrong: Arjun will give the talk at the meetup.
- evidence: |
    Rosa: Who is taking the van in for its service?
    Niall: I'll drive it to the garage on Friday.
    Rosa: Fine by me.
  right: Niall will bring the vehicle to the garage.
  wrong: Rosa will drive the van to the garage on Friday.
