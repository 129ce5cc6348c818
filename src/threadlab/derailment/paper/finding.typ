// What we learned from this study. Its abstract and its part of the front page begin with this.
#import "/reporting/interpretation.typ": aside

#let finding = aside(over_words: "above", full_accuracy: "weak", hostility: "close")[
  A conversation's turn to personal attack can be foreseen, though only weakly, and in our setting
  the tone of single comments foresees it about as well as a model of the whole conversation.
]
