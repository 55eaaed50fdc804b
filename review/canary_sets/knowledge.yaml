# Model-labelled. `right` was decided, learned or left open, in other words; `wrong` borrows words and was not.
- evidence: |
    Marta: Buying the vans would cost too much.
    Jonas: Then we are agreed: we will rent the vans.
  right: The team decided to hire its vehicles.
  wrong: The team agreed to buy the vans.
- evidence: |
    Beth: Maybe we could drop the free plan.
    Imran: No, half our sales start there. We have agreed to keep it.
    Beth: All right.
  right: The team decided that the free plan stays.
  wrong: The team decided to drop the free plan.
- evidence: |
    Aiko: Have we picked a caterer?
    Tomas: Not yet. We haven't decided between the two offers.
  right: It is still open who will supply the food.
  wrong: The team has picked a caterer.
- evidence: |
    Lucia: Why did the import fail?
    Henrik: It turned out that the dates were in American order. The file size was fine.
  right: The team learned that the date format broke the import.
  wrong: The team learned that the file size made the import fail.
- evidence: The board voted to close the Bristol shop in June. The Bath shop stays open.
  right: The board decided to shut one of its stores.
  wrong: The board decided to close the Bath shop.
- evidence: |
    Noor: One lesson from the fair is that short demos draw more visitors than long talks.
    Felix: Yes, the talks were nearly empty.
  right: The team learned that brief demonstrations attract a bigger crowd.
  wrong: The team learned that long talks draw more visitors than short demos.
- evidence: |
    Chloe: Is it still open who chairs the panel?
    Ravi: No, that is settled. Mina chairs it.
  right: It was decided that Mina leads the panel.
  wrong: It is still open who chairs the panel.
- evidence: |
    Ola: We agreed to release on Tuesdays from now on, and never on a Friday.
    Sam: Good, that saves my weekends.
  right: The team decided that new versions go out on Tuesdays.
  wrong: The team agreed to release on Fridays.
- evidence: We still do not know whether the grant covers travel. The funder has not replied.
  right: It is still open whether the grant pays for trips.
  wrong: The team learned that the grant covers travel.
- evidence: |
    Petra: I suggest a glass roof.
    Yusuf: It would be too hot in summer.
    Petra: True. We decided against glass, then. Slate it is.
  right: The team chose slate for the roof.
  wrong: The team decided on a glass roof.
- evidence: In hindsight we tested the backups too late. Two of the five could not be restored.
  right: The team learned that some backups were unusable.
  wrong: The team learned that all five backups could be restored.
- evidence: |
    Ines: Should the course be online or in person?
    Karl: We can't agree today. Let's leave it until we have the survey.
  right: The format of the course is still undecided.
  wrong: The team agreed that the course will be online.
