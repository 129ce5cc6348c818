#import "layout.typ": *
#show: page-of.with([Which claims hold?], [Three studies of online argument, replicated by threadlab])

Each claim that we took from the studies has one test, pooled over the corpora that bear on it. The
tests were fixed before the run that they judge, though after a first round of results. Here, #data.tally. #data.fidelity @effects shows every effect. A verdict
is one of these:

#for (verdict, meaning) in data.meanings [
  - #badge(verdict) #meaning
]

#exhibit("effects", floats: false)

#for study in data.studies [
  #import "/" + study.name + "/paper/finding.typ": finding
  = #study.title

  #before-exhibit[
    #strong(finding)
    #ref(label(study.name + "-verdicts")) gives the reason for each verdict. Each links to its evidence in
    #link(study.name + ".html")[the paper], which is also #link(study.name + ".pdf")[a PDF].
  ]

  #exhibit(study.name + "-verdicts", floats: false)
]

= The scores

#let cited = data.studies.map(study => ref(label(study.name + "-figure"))).join(", ", last: " and ")
#before-exhibit[
  #cited compare the replicated models. Each paper also has a model of our own, which goes beyond its
  study and bears on no verdict.
]

#for study in data.studies { exhibit(study.name + "-figure", floats: false) }

= The numbers

The numbers behind these pages are in #link("verdicts.csv")[verdicts.csv], #link("claims.csv")[claims.csv] and
#link("results.csv")[results.csv].
