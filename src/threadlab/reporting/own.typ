#import "paper.typ": *
#show: page-of.with([The models on #fact("corpus")], [A threadlab report on your own corpus])

The models of the #fact("study") study were trained and tested on #raw(fact("corpus")), in
#fact("folds") folds. @labels counts its items. #evidence

#exhibit("labels")

= Scores

By #fact("metric"), "#fact("first")" comes first in @main and @comparison. The first of many
models owes some of its lead to chance, whereas our stacked model is chosen inside each training side.
#if fact("study") == "summarization" [
  The rankers and the trivial orders are told how many sentences are important, and the
  others are not.
]

#exhibit("main")
#exhibit("comparison")

= Paired comparisons

@challengers sets our stacked model, and any model of your own, against each of the others.

#exhibit("challengers")

#after-exhibits
#references
