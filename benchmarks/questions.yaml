# Model-labelled questions for `ask`, by home: the demo's, or one AMI team's four meetings
# (Carletta et al. 2005, CC BY 4.0). `at` gives the end of a file's name and the lines that answer;
# `says` is a pattern that a right answer matches. A question with neither has no answer in its home.

# Seen during development, so a score on them is a tuning figure.
test:
  ES2008:
    - {ask: "What price are we going to charge for the remote?", at: {a.txt: [163], b.txt: [516, 524]}, says: "twenty.five|25"}
    - {ask: "How much profit are we hoping to make?", at: {a.txt: [163]}, says: "(fifteen|15) million"}
    - {ask: "What is the most that one remote may cost to produce?", at: {a.txt: [166], b.txt: [549, 553], d.txt: [875]}, says: "twelve|12"}
    - {ask: "Why did we drop teletext?", at: {b.txt: [427, 428, 469]}, says: "internet|management"}
    - {ask: "What's the company slogan?", at: {b.txt: [7, 483, 490]}, says: "fashion in electronics"}
    - {ask: "What share of the buttons do people really use?", at: {b.txt: [125]}, says: "ten per|10"}
    - {ask: "What annoys people most about their remotes?", at: {b.txt: [105, 106, 767], d.txt: [1234]}, says: "los[ei]"}
    - {ask: "How many people took part in the market research?", at: {b.txt: [87, 92]}, says: "hundred|100"}
    - {ask: "Which kind of battery did we end up choosing?", at: {d.txt: [20, 664, 665]}, says: "kinetic"}
    - {ask: "What are circuit boards made from?", at: {c.txt: [653]}, says: "fibreglass|copper"}
    - {ask: "Where were the fashion watchers based?", at: {c.txt: [355]}, says: "paris|milan"}
    - {ask: "Which chip do we need for a scroll wheel?", at: {c.txt: [686]}, says: "regular"}
    - {ask: "How many grams does the kinetic battery weigh?"}
    - {ask: "Which company supplies the titanium?"}
    - {ask: "When does the remote go on sale?"}
    - {ask: "What did we decide about the warranty?"}
  IS1004:
    - {ask: "What name did we pick for the project?", at: {b.txt: [69, 99]}, says: "mando"}
    - {ask: "Who is the marketing expert?", at: {a.txt: [14]}, says: "guillermo"}
    - {ask: "Why is the remote limited to TVs?", at: {b.txt: [219]}, says: "time"}
    - {ask: "Which website did Michael check for reviews of remotes?", at: {b.txt: [273, 325]}, says: "epinions"}
    - {ask: "How accurate could the speech recognition be?", at: {b.txt: [427]}, says: "ninety|9[57]"}
    - {ask: "What could make speech recognition hard while the TV is on?", at: {b.txt: [237, 241, 254]}, says: "noise|speech is there"}
    - {ask: "What's our profit target?", at: {a.txt: [155], c.txt: [810]}, says: "(fifty|50) million"}
    - {ask: "Why shouldn't the remote be too small?", at: {b.txt: [146, 147]}, says: "los[te]"}
    - {ask: "Who holds the patent on the scroll wheel?"}
    - {ask: "How much did the market study cost?"}
  demo:
    - {ask: "When is the revised budget due?", at: {Launch sync.txt: [8]}, says: "friday"}
    - {ask: "Who's booking the photographer?", at: {Launch sync.txt: [17]}, says: "priya"}
    - {ask: "How much extra does the bigger battery cost?", at: {Launch sync.txt: [3]}, says: "eighty|80"}
    - {ask: "How bright is the Firefly?", at: {Firefly.md: [6]}, says: "400"}
    - {ask: "What are customers unhappy about?", at: {Launch sync.txt: [15], Shop display.eml: [2]}, says: "port"}
    - {ask: "Which languages does the safety leaflet need to be in?", at: {Certification notes.md: [16]}, says: "german"}
    - {ask: "Which days does Dana work?", at: {Dana.md: [3]}, says: "monday"}
    - {ask: "Did the light get through vibration testing?", at: {Certification notes.md: [10]}, says: "passed|yes"}
    - {ask: "What did Ines ask me for?", at: {Shop display.eml: [3]}, says: "price list"}
    - {ask: "Why can't Priya do the trade fair?", at: {Launch sync.txt: [19]}, says: "manual"}
    - {ask: "Who is our strap supplier?"}
    - {ask: "When will the rear light go on sale?"}
    - {ask: "How big is the revised budget?"}
    - {ask: "Where is the NAS backup kept off-site?"}

tuning:
  ES2002:
    - {ask: "How much will the remote sell for?", at: {a.txt: [149], b.txt: [401]}, says: "twenty.five|25"}
    - {ask: "What's the production cost?", at: {a.txt: [152, 158]}, says: "twelve|12"}
    - {ask: "Who is the project manager?", at: {a.txt: [8]}, says: "laura"}
    - {ask: "Why is teletext considered obsolete?", at: {b.txt: [18]}, says: "internet"}
    - {ask: "What age group are we aiming at?", at: {b.txt: [445, 473, 476, 482]}, says: "thirty|twenty|young"}
    - {ask: "Where should the advanced functions go?", at: {b.txt: [92]}, says: "drawer"}
    - {ask: "What is David allergic to?", at: {a.txt: [91]}, says: "animal|fur"}
    - {ask: "How many design stages are there?", at: {a.txt: [25]}, says: "three|3"}
    - {ask: "What does the dog do after dinner?", at: {a.txt: [134, 135]}, says: "chas"}
    - {ask: "Which feature would adults pay extra for?", at: {b.txt: [322, 352]}, says: "voice|speech"}
    - {ask: "How old is the project manager's dog?"}
    - {ask: "How many remotes did we sell in Greece?"}
    - {ask: "Who designed the company website?"}
    - {ask: "What does speech recognition cost per licence?"}
  demo:
    - {ask: "What did we decide about the battery?", at: {Launch sync.txt: [4]}, says: "larger"}
    - {ask: "When did the NAS backup last run?", at: {NAS backup: [0]}, says: "5 hours"}
    - {ask: "What does Dana owe me?", at: {Launch sync.txt: [8]}, says: "budget|radio"}
    - {ask: "When is the old customer database getting removed?", at: {Certification notes.md: [18]}, says: "monday"}
    - {ask: "How long should the battery last?", at: {Battery.md: [6]}, says: "three hours"}
    - {ask: "Have the drawings gone to the factory?", at: {Launch sync.txt: [10]}, says: "sent|went|yes"}
    - {ask: "What's wrong with the checkout page?", at: {link check.md: [6]}, says: "timeout|failed"}
    - {ask: "What's the risk with the strap?", at: {Launch sync.txt: [12]}, says: "deadline"}
    - {ask: "When is the lab fully booked?", at: {Certification notes.md: [11]}, says: "february"}
    - {ask: "Who is the photographer?"}
    - {ask: "When is the trade fair?"}
    - {ask: "How much does the rubber strap cost?"}
    - {ask: "What colour is the port cover?"}
    - {ask: "Did the light pass the waterproofing test?"}
    - {ask: "What is the wholesale price?"}
    - {ask: "Why does the port cover fall off?"}
    - {ask: "Where is the factory?"}
