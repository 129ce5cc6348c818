#import "../layout.typ": *
#show: page-of.with([Which claims hold?], [Three studies of online argument, replicated by threadlab])

@overview counts the verdicts, which are computed from paired tests that were fixed beforehand. Most
rest on a substitute corpus, label or encoder, and are then findings about our setting, not about
the study's. Each paper says which, and gives the evidence.

#exhibit("overview")

#for study in data.studies [
  = #study.title

  #link(study.name + ".html")[Read the paper], or #link(study.name + ".pdf")[its PDF]. Here,
  #study.tally.

  #list(..study.claims.map(((claim, verdicts)) => [
    #claim \ #verdicts.pairs().map(((verdict, places)) => [#badge(verdict) #places.join(", ")]).join([ ])
  ]))
]

= The scores

#for study in data.studies [
  == #study.title

  #ref(label(study.name + "-figure")) and #ref(label(study.name + "-table")) compare the replicated
  models, and #ref(label(study.name + "-beyond")) gives the model that goes beyond the study.

  #exhibit(study.name + "-figure")
  #exhibit(study.name + "-table")
  #exhibit(study.name + "-beyond")
]

= The workflow

@rules shows how pinned files become these pages. The numbers are in
#link("results.csv")[results.csv] and #link("claims.csv")[claims.csv].

#exhibit("rules")
