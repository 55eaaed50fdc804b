# Model-labelled. `right` follows from the evidence, in other words; `wrong` borrows its words and does not.
- evidence: The night shift found water under the second pump. They switched it off and called the supplier.
  right: Workers stopped a pump after noticing a leak.
  wrong: The supplier found water under the second pump and called the night shift.
- evidence: Sales rose in the north this quarter, while the south fell for the first time since the merger.
  right: The northern region sold more.
  wrong: Sales rose in the south this quarter.
- evidence: |
    Marta: Did the backup finish?
    Jonas: No, it stopped halfway because the disk was full.
  right: A lack of storage space interrupted the backup.
  wrong: The backup did finish.
- evidence: The council approved the cycle lane but rejected the car park. Work on the lane begins in spring.
  right: The plan for a car park was turned down.
  wrong: The council approved the car park.
- evidence: Beth lent her laptop to Imran for the conference, since his own was away for repair.
  right: Imran borrowed a computer.
  wrong: Imran lent his laptop to Beth for the conference.
- evidence: The library is open on Saturdays from nine until noon. It is closed on Sundays and holidays.
  right: People can visit the library on Saturday morning.
  wrong: The library is open on Sundays.
- evidence: The new engine uses less fuel than the old one, although it is louder at low speed.
  right: The newer motor is more economical.
  wrong: The old engine uses less fuel than the new one.
- evidence: |
    Aiko: How was the launch?
    Tomas: It was delayed by a week, as the packaging arrived late.
  right: The launch happened later than planned.
  wrong: The packaging was delayed because of the launch.
- evidence: All tests passed on Linux. On Windows, the installer test failed with a permissions error.
  right: One platform had a failing check.
  wrong: All tests passed on Windows.
- evidence: Lucia joined the firm as an intern and now leads its research department.
  right: Lucia is in charge of research.
  wrong: Lucia is now an intern in the research department.
- evidence: The bridge was closed to lorries after the inspection. Cars and bicycles may still cross it.
  right: Heavy goods vehicles cannot use the bridge.
  wrong: The bridge was closed to cars and bicycles after the inspection.
- evidence: Most customers preferred the blue design. Only a few chose the green one.
  right: Blue was the more popular colour.
  wrong: Most customers preferred the green design.
- evidence: |
    Noor: Is the invoice paid?
    Felix: Not yet. The client disputes the travel costs.
  right: The bill is still outstanding.
  wrong: The client has paid the invoice and the travel costs.
- evidence: The museum bought the painting from a private collector, who had kept it in a vault for decades.
  right: A collector sold the artwork.
  wrong: A private collector bought the painting from the museum.
- evidence: Heavy rain flooded the lower field, so the match moved to the school's indoor hall.
  right: Bad weather changed the venue of the game.
  wrong: The match moved to the lower field.
- evidence: Version two reads large files faster but needs more memory than version one.
  right: The second version is quicker on big inputs.
  wrong: Version one needs more memory than version two.
