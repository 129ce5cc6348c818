// What we learned from this study. Its abstract and its part of the front page begin with this.
#import "/reporting/interpretation.typ": aside

#let finding = aside(S1: "reproduced", length_share: "most")[
  Trained models pick the important sentences of an online argument better than classic
  summarizers do, but sentence length alone gets most of the way.
]
