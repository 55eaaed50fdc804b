# Model-labelled. Nothing here is in a prompt's examples or among the canaries.

# A claim finds a task when it points within a line of `lines`, names the owner and has one of `words`.
# Every other line is there to tempt: refusals, finished work, wishes and steps within the meeting.
reading:
  - text: |
      Priya: Let's start with the bakery's new oven. Where are we?
      Anton: It was installed on Tuesday, and I already tested the thermostat.
      Priya: Good. The insurer wants to hear about any new equipment.
      Anton: I'll send the safety certificate to the insurer by Friday.
      Maeve: One day I'd love to have a second oven, just for pastry.
      Priya: Wouldn't we all. The flour price went up again, by the way.
      Maeve: Yes, by eight percent since the summer.
      Priya: Maeve, can you ask the mill for a bulk discount?
      Maeve: Yes, I'll do that tomorrow.
      Priya: Lovely. That's everything from me.
    tasks:
      - {owner: Anton, lines: [4], words: [certificate]}
      - {owner: Maeve, lines: [8, 9], words: [discount, mill]}
  - text: |
      Goran: The login outage on Monday lasted forty minutes.
      Tess: The cause was an expired certificate on the gateway.
      Tess: I will add an expiry alert to the monitoring this week.
      Goran: Could you also rewrite the gateway, Wale?
      Wale: No, I can't take that on this quarter.
      Goran: Understood, we'll leave it as it is.
      Wale: Customers are still asking what happened.
      Wale: I'll publish an incident report on the status page tomorrow.
      Tess: The support team handled it well, I thought.
      Goran: They did. And I'm going to update the on-call rota before Thursday.
    tasks:
      - {owner: Tess, lines: [3], words: [alert]}
      - {owner: Wale, lines: [8], words: [report]}
      - {owner: Goran, lines: [10], words: [rota]}
  - text: |
      Judit: How was the trade fair?
      Caleb: Busy. We gave away all the brochures on the first day.
      Judit: Did you get the invoice to the organisers?
      Caleb: Yes, that went out last week and it's paid.
      Judit: The stand next to ours had a coffee machine.
      Caleb: And a queue all day long. People like coffee.
      Judit: It was colder in the hall than last year.
      Caleb: Much colder. Anyway, it's over now.
    tasks: []
  - text: |
      Renzo: Can everyone hear me? Right, the school concert.
      Odile: The choir has learnt four of the six songs.
      Renzo: The piano sounded awful at the rehearsal.
      Odile: It did. I'll call the piano tuner on Monday.
      Renzo: Thanks. Last year we ran out of chairs.
      Sunil: We had ninety, and a hundred and twenty people came.
      Renzo: Sunil, please borrow extra chairs from the sports club.
      Sunil: Sure, no problem.
      Odile: A real stage would be wonderful, if we ever won the lottery.
      Renzo: I printed the tickets yesterday, so those are done.
    tasks:
      - {owner: Odile, lines: [4], words: [tuner]}
      - {owner: Sunil, lines: [7, 8], words: [chairs]}
  - text: |
      Farah: The survey has two hundred answers so far.
      Lars: Most of them are from the city, hardly any from the villages.
      Farah: That will skew the results.
      Lars: I'll post paper questionnaires to the village halls next week.
      Ngozi: I finished cleaning the first batch of data this morning.
      Farah: Great. The funder is expecting an update soon.
      Ngozi: Leave that with me, I'll draft the progress summary for the funder by Wednesday.
      Lars: Some people found question twelve confusing.
      Farah: I noticed. I will reword question twelve tonight.
      Lars: Then we're finished early for once.
    tasks:
      - {owner: Lars, lines: [4], words: [questionnaires]}
      - {owner: Ngozi, lines: [7], words: [summary, update]}
      - {owner: Farah, lines: [9], words: [question]}

# Single lines, as a small worker gets them.
wording:
  - "Anouk: I'll, um, send the the revised floor plan to the architect by Thursday."
  - "Bashir: I will order twelve new helmets for the warehouse crew."
  - "Carys: So I'm going to migrate the customer database to the new server next week."
  - "Dario: I'll phone the vet about the, uh, the vaccination records."
  - "Esme: I will compare the three quotes for the roof repair before the board meets."
  - "Fumio: Okay, I'll write release notes for the scanner firmware."
  - "Greta: I'll book a meeting room for the interviews on Tuesday."
  - "Hugo: I will ask the printer whether they can deliver the posters earlier."
  - "Ilse: I'm going to measure the noise level in the test chamber again."
  - "Jamal: I'll cancel the old parking permits and apply for new ones."

# `right` follows from the evidence, mostly in other words; `wrong` borrows its words and does not.
reviewing:
  tasks:
    - evidence: "Priya: The insurer needs the paperwork.\nAnton: I'll mail the certificate to them by Friday.\nPriya: Good."
      right: Anton will send the document by Friday.
      wrong: Priya will mail the certificate by Friday.
    - evidence: "Goran: Could you rewrite the gateway?\nWale: No, I won't rewrite it. I'll write up the incident instead."
      right: Wale will document the incident.
      wrong: Wale will rewrite the gateway.
    - evidence: "Renzo: The piano sounds awful.\nOdile: I'll call the tuner on Monday.\nRenzo: Thanks."
      right: Odile will phone the tuner.
      wrong: Odile will not call the tuner about the piano.
    - evidence: "Farah: Is the data clean?\nNgozi: Yes, I finished cleaning it this morning. Next I'll draw the charts."
      right: Ngozi will make graphs.
      wrong: Ngozi still has to finish cleaning the data.
    - evidence: "Keira: We have too few bikes for the tour.\nMilos: I'll rent five more tomorrow.\nKeira: Perfect."
      right: Milos will hire extra bicycles.
      wrong: Keira will rent five more bikes for the tour.
    - evidence: "Tariq: Shall we delete the old archive?\nUna: No, keep it. I'll copy it to the new disk tonight."
      right: Una will put the archive on another drive.
      wrong: Una will delete the old archive tonight.
    - evidence: "Vera: The apprentices have never used the lathe.\nXavi: I'll show them how on Wednesday.\nVera: Great."
      right: Xavi will train the apprentices.
      wrong: The apprentices will show Xavi how to use the lathe.
    - evidence: "Zofia: Will you pay the caterer today?\nAbel: Not today. I'll pay them at the end of the month."
      right: Abel will settle the catering bill later.
      wrong: Abel will pay the caterer today.
    - evidence: "Bea: The workshop clashes with the holiday.\nCyrus: I'll move it from May to June.\nBea: Fine."
      right: Cyrus will reschedule the workshop.
      wrong: Cyrus will move the workshop from June to May.
    - evidence: "Dilys: Can you interview the candidate, Enzo?\nEnzo: I can't, I'm away.\nDilys: Then I'll interview her myself."
      right: Dilys will talk to the applicant.
      wrong: Enzo will interview the candidate.
  claims:
    - evidence: The ferry runs twice a day in summer. In winter it does not run at all.
      right: The boat service is seasonal.
      wrong: The ferry runs twice a day in winter.
    - evidence: The committee chose the oak flooring and turned down the cheaper vinyl.
      right: A wooden floor was selected.
      wrong: The committee chose the cheaper vinyl flooring.
    - evidence: "Freya: Did the parcel arrive?\nGil: No, the courier lost it somewhere near the depot."
      right: The package went missing.
      wrong: The parcel did arrive.
    - evidence: After the update, the app starts more quickly but drains the battery faster.
      right: The software now uses more power.
      wrong: The app starts more slowly after the update.
    - evidence: Hattie taught Idris to weld, and he now repairs the farm's gates himself.
      right: Idris learned a skill from Hattie.
      wrong: Idris taught Hattie to weld.
    - evidence: The clinic hired two nurses in the autumn. It is still looking for a dentist.
      right: One vacancy remains unfilled.
      wrong: The clinic hired a dentist in the autumn.
    - evidence: The function returns an empty list when the file is missing. It never raises an exception.
      right: An absent file does not cause an error to be thrown.
      wrong: The function raises an exception when the file is missing.
    - evidence: Frost destroyed the apricot crop, while the apples came through unharmed.
      right: Cold weather ruined some fruit.
      wrong: Frost destroyed the apple crop.
    - evidence: "Joss: Are customers happy with the new checkout?\nKaia: No. They complain that it takes too many clicks."
      right: Buyers find paying cumbersome.
      wrong: Customers are happy with the new checkout.
    - evidence: The rent for the studio doubled, so the band now rehearses in a garage.
      right: Higher costs made the musicians move.
      wrong: The band now rehearses in the studio.
