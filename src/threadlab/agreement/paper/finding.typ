// What we learned from this study. Its abstract and its part of the front page begin with this.
#import "/reporting/interpretation.typ": aside

#let finding = aside(A1: "reproduced", all_over_rule_ngram: "close", two_way: "far below")[
  Thread structure seems to reveal whether a reply agrees, but what it mostly reveals is how the
  labels were defined.
]
