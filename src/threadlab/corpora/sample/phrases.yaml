# Model-written pieces from which the sample's comments are put together: a town's arguments.
# {count} is a random number, which keeps the overlap checks from finding copies everywhere.
plan:
  [the new bus lane, a longer library day, the river footbridge, free school meals, the night market,
   a car-free square, the allotment waiting list, cheaper ferry tickets, the skate park,
   a second recycling round, the harbour wall, later tram services]
people:
  [commuters, older residents, small shops, young families, students, cyclists, night workers,
   visitors, farmers, tenants]
effect:
  [saves money for, wastes the time of, matters most to, does little for, is unfair to,
   makes life safer for, raises costs for, was promised to]
evidence:
  [the winter survey, last year's accounts, the traffic count, a trial in the east ward,
   the clinic's figures, the inspector's report, two public meetings]
claim:
  - "For £{count} a week, {plan} {effect} {count} {people}."
  - "If page {count} of {evidence} is right, it {effect} {count} {people}."
  - "Within {count} days {plan} {effect} {count} {people}."
  - "Ask the {count} {people} about {plan}, as they paid £{count}."
aside:
  - Anyway, back to {plan}.
  - I saw some {people} today.
  - Who else read {evidence}?
  - Sorry, I was away with {people} :)
  - More on {plan} later...
agree:
  - Yes, I agree about {plan}.
  - Exactly, good point on {people}!
  - Thanks, you are right about {evidence}.
disagree:
  - No, that is wrong about {plan}.
  - I doubt it, and so do {people}.
  - But {evidence} does not say that!
none:
  - When is the vote on {plan}?
  - Where can I find {evidence}?
  - How many {people} came?
civil:
  - Could you please share {evidence}?
  - Thank you, perhaps {people} can help.
  - I think we both want {plan}.
tense:
  - Why do you keep ignoring {evidence}?
  - You clearly never met any {people}.
  - Stop repeating yourself about {plan}!!
# Stands where the real corpora hold an attack. No input table may contain it.
attack:
  - You are a hopeless turnip.
speakers: [alder, birch, cedar, elm, hazel, larch]
