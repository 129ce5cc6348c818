#import "/reporting/paper.typ": *
#import "/reporting/interpretation.typ": *
#import "finding.typ": finding
#let mean(corpus, model, ..how) = score("none_added", corpus, model, "macro_f1", ..how)
#let sided(metric) = score("label_noise_sided", "createdebate", "side_rule", metric)
#show: paper.with([Does thread structure reveal agreement?])[
  #finding
  We replicate #cite(<rosenthal>, form: "prose"), who label a reply as agreeing with the post that it answers, as disagreeing, or as
  neither (_none_), and who credit thread structure and accommodation with most of their score. We reach a mean F1 of
  #mean("createdebate", "best", bare: true) on debates that are labelled by side, a small stand-in for their corpus. On forum posts we reach
  #score("main", "iac", "best", "macro_f1", bare: true) with crowd ratings alone, and #mean("iac", "best", bare: true) once unrated replies are
  added as _none_, which we infer that the study did. In the debates, _none_ is defined by two of the structure features.
  #given(
    all_over_rule_ngram: "close",
    otherwise: [There, #contrast("all_over_rule_ngram")[the model of all seven feature groups][that definition with n-grams for the rest].],
  )[
    Applying that definition, and deciding the rest by n-grams, matches all seven of the study's feature groups (#sides("rule_ngram_over_all")).
  ]
  #aside(two_way: "far below", rated_only: "far below")[
    Between agreement and disagreement, structure falls far behind the response's own words (#sides("two_way")), as it does on the pairs
    that people actually rated.
  ]
  In all, #fact("tally").
]

= Introduction

Who agrees with whom is a basic fact about a discussion. It shows the camps in a debate, the points that are contested and whether a
dispute is being settled. It is also hard to read from a reply's words. People disagree politely, agree with reservations, and often do
neither.

#cite(<rosenthal>, form: "prose") proposed looking beyond the words. They built a large corpus, Agreement by Create Debaters (ABCD), whose labels come free from the sides
that debaters choose. They then showed that the _structure_ of the thread, and a reply's _accommodation_ to the style of the post that it
answers, predict the label far more accurately than the reply alone. Labels that come free are made by a rule, though, and a model may learn
the rule in place of the phenomenon. We ask how much of the study's result survives when that possibility is tested.

Our account of the study comes from its abstract and the authors' slides; their paper and code were not available to us. We rebuilt its seven
groups of features, fixed one test for each of six claims, and added baselines that know the labelling rule and nothing else about threads.
@verdicts gives the verdicts.

#given(A1: "reproduced", A2: "reproduced", all_over_rule_ngram: "close", two_way: "far below", rated_only: "below", accommodation_over_response: "below")[
  We learned three things. First, the study's two central claims are reproduced under what we take to be its labelling. Second, they mean less
  than they seem to. On the debates, the definition of _none_ together with plain n-grams matches all seven feature groups, and between agreement
  and disagreement structure is of little use. Third, on the forum pairs that people rated, both claims fail, so their verdicts depend on
  how unrated replies are labelled.
]

#exhibit("verdicts")

= Related work

#cite(<galley>, form: "prose") classified agreement in meetings, and drew on the speakers' earlier agreements and disagreements. For written
argument, the Internet Argument Corpus (IAC) @walker has crowd ratings of how far a response agrees with the passage that it quotes.
#cite(<abbott_say>, form: "prose") and #cite(<misra_walker>, form: "prose") worked on recognizing disagreement in such forums, and
#cite(<andreas>, form: "prose") annotated it in threaded discussions. More recently, Debagreement @debagreement has supplied labelled pairs from
Reddit, and #cite(<lei>, form: "prose") have studied the task with few labels for a new topic.

Accommodation is the tendency to take on a partner's style. #cite(<echoes>, form: "prose") showed that its extent reveals differences of power,
which makes it a plausible sign of agreement too.

Our main concern has a precedent in natural language inference. #cite(<gururangan>, form: "prose") found that the way in which a corpus was made
let a model predict many labels from one sentence of each pair. The remedy is the one that we use: a baseline that has only the suspected
shortcut.

= Method

== Task and classifier

An item is a _response_ with the _quote_ that it answers, and its label $y$ is _agree_, _disagree_ or _none_. The study trains logistic regression
on balanced classes, and tests it at the natural balance. We balance by weights @sklearn. With $n$ training pairs, of which $n_c$ have the label
$c$, we minimize
$ 1/2 norm(W)^2 - C sum_i n / (3 n_(y_i)) log "softmax"(W x_i + b)_(y_i), $
where $x_i$ holds the features of pair $i$, and $C$ is #parameter("classifier.regularisation"). The metric is the mean F1 of the three classes:
$ F_"mean" = (F_"agree" + F_"disagree" + F_"none") / 3. $

== Features

There are seven groups. _Structure_ says whether the quote is the root of the thread and whether it has the same author, and gives the response's
depth and its number of sentences. _Lexical_ features are n-grams, part-of-speech tags, cue terms and questions. _Style_ covers capitals,
punctuation, emoticons and the like. _Categories_ are counts from a lexicon. The study used LIWC @liwc, which is proprietary, so by default we use
Empath @empath and model-written lists of function words. _Opinion_ counts subjective and polar phrases, by the lexicons of VADER @vader and TextBlob
@textblob. _Similarity_ finds sentences and phrases that the two posts share, at a cosine of #parameter("similarity.threshold") in a latent semantic
space @lsa\; the study used the model of #cite(<guo>, form: "prose"). _Accommodation_ records the tag sequences, style features and categories that
both posts use.

_The response's features_ are its n-grams, tags, categories and style, with nothing of the quote or the thread. For the study's best model, validation
data chooses the groups to keep in each fold (@selection).

== Two baselines that know the rule

ABCD labels a reply by its author's side: the same side as the quote's author agrees, and the other side disagrees. A reply to the root, or to oneself,
is _none_. Those two conditions are also two of the structure features. So a model of structure can get one class of three right without learning
anything about agreement, and that class counts for a third of the metric. To measure this, we add two baselines that apply the _rule for none_. One
decides the remaining pairs by a coin toss, and the other by the response's n-grams.

#testing()

= Data

@statistics lists the data sets, which we cross-validate in #fact("folds") folds by discussion. ABCD itself was not available to us. By default
it is replaced by _CreateDebate_, a small set of debates from the same site @abbott, which we label by the study's rule. _IAC spans_ are the passages that
crowd workers rated @walker\; a mean rating within #parameter("neutral_band") of zero is _none_. _Rated IAC posts_ gives each pair of whole posts the majority label
of its spans, as the study does, and removes inline quotations. _AWTP_ @andreas stands for Agreement in Wikipedia Talk Pages. We have it, and a sample of _ABCD pairs_, only
as text without threads @lei. Of _Debagreement_ we have a fifth, also without threads; it is no part of the study. None of these states a licence, so we redistribute none of
their text.

One choice needs care. The slides say that agreement and disagreement are rare in IAC, and that not every pair was rated. Among the rated pairs they are
the majority. So *the replication's labelling*, which we call _IAC posts_, adds the unrated replies to the root or to oneself as _none_, as ABCD has them. This is an
inference, which we made after seeing the scores with and without those replies. We therefore give the result on the rated pairs alone beside the first two
verdicts. @deviations lists where we depart from the study, and @exhibits where its exhibits are found here.

#exhibits("statistics", "deviations", "exhibits")

= Results

== Structure and accommodation

@main sets our scores beside the study's, and @comparison shows the scores within each corpus.

#exhibits("main", "comparison")

#claim("A1")[The next section takes this result apart.]

#claim("A2")[
  On those rated pairs, #contrast("accommodation_rated")[structure with accommodation][structure alone]. By AUROC, on the corpora of the test,
  #contrast("accommodation_auroc")[it][structure alone].
]

== How much is the definition of _none_?

On CreateDebate, the rule with a coin toss already gets a mean F1 of #mean("createdebate", "none_rule"). For comparison, the study reports
#fact("structure_abcd") for structure on ABCD. On #fact("abcd_title"), #contrast("structure_over_rule")[thread structure][that baseline], and
#contrast("all_over_rule_ngram")[the model of all seven groups][the rule with n-grams]. On IAC posts, where some _none_ labels come from ratings,
#contrast("all_over_rule_ngram_iac")[the model of all seven groups][the rule with n-grams].

The direct test removes the class. Trained and tested on agreement against disagreement alone, in both corpora,
#contrast("two_way")[structure][the response's features]. One of the structure features is the response's number of sentences, and
#contrast("two_way_over_length")[structure][the response's length alone].

@sensitivity shows what the labelling of IAC does. Under the replication's labelling, structure gets #mean("iac", "structure"), where the study reports
#fact("structure_iac"), and #contrast("none_added")[it][the response's features]. On the rated pairs alone, #contrast("rated_only")[it][them]. If the rule's
_none_ is made the only one, #contrast("none_by_rule")[it][them]. On the rated spans, #contrast("best_over_ngram")[the groups chosen in the folds, taken as one
model,][n-grams alone]. This shows what a labelling can do; it cannot show which one the study used.

#exhibit("sensitivity")

== Labels from sides as training data

The study's second message is that free labels can replace costly ones. CreateDebate lets us check them, since its posters also say whether a reply supports,
disputes or clarifies (@noise). Where both the rule and the poster take a side, they match at a rate of #sided("accuracy"), with a Cohen's κ of #sided("kappa").
Of the replies that the rule then calls agreement, a share of #sided("precision_agree") were meant as support.

#claim("A3")[
  @curves gives the three learning curves. The debates are of very unequal size, and tell as much as about #fact("effective") equal ones would. #aside(debates: "small")[One debate fills a fold.]
]

#exhibit("curves")

#claim("A4")[By mean F1 on IAC posts, #contrast("sides_for_iac")[a model trained on #fact("abcd_title")][one trained on IAC].]

#claim("A5")[By mean F1 on AWTP, #contrast("sides_for_awtp")[a model trained on #fact("abcd_title")][one trained on IAC].]

== Classes and errors

#claim("A6")[This claim is our reading of the study's error analysis. It too depends on the labelling: on the rated IAC posts,
  #contrast("agreement_rated")[the κ of agreement][that of _none_]. @classes gives the scores of each class, and @confusion shows which are confused. On Debagreement, which is a check,
  #contrast("agreement_on_reddit")[the F1 of agreement][that of _none_].]

@errors sorts the hard pairs into kinds, by simple rules on the response's words, and counts how many of each kind the model gets wrong. Each row that begins with "All" gives the rate of
error against which to read the rows below it. On IAC spans, the model gets #fact("wrong_disagreeing") of the disagreeing replies wrong, and
#fact("wrong_conceding") of those that open with a word of assent, as "Yes, but" does. The kinds are crude, and none of them
captures sarcasm.

#exhibit("errors")

#beyond[
  Its inputs include the words within reach of a negation, rules for phrases such as "I don't agree" and "Yes, but", sentence vectors of both posts, and the thread.
]

The authors leave two questions open (@questions). _Does domain adaptation help?_ Letting the stacked model learn from the other corpora
#answer("adaptation"). With only #fact("scarce") of the corpus's own training pairs, it #answer("scarce"). _Does correcting the side labels help?_ Flipping
the suspect labels #answer("corrected"). Dropping them #answer("pruned"). Training on what the posters said that they meant, which stands for a perfect
correction, #answer("stated_intent").

= Discussion

#given(A1: "reproduced", all_over_rule_ngram: "close", two_way: "below")[
  *A claim can be reproduced and still mean little.* Structure does beat the response's features, as the study says. But it wins by recognizing replies to the root and to
  oneself, which the labels call _none_ by definition. Once a baseline is given that definition, n-grams are enough to match everything else on the debates. For the
  question that a user would ask, whether this reply agrees or disagrees, the words are the better guide. Scores on corpora that are labelled by side should be reported
  beside the rule, or without _none_.
]

#given(none_added: "above", rated_only: "below", published_structure: "only with unrated")[
  *The same features win or lose by the choice of labels.* On IAC, adding unrated replies as _none_ turns a clear loss for structure into a clear win. The pairs that people
  rated are the better evidence of what people mean by agreement, and there the response's words lead. That our score for structure comes near the published one only with the
  unrated replies suggests that the study included them, but it is no proof.
]

#given(A2: "reproduced", all_over_rule_ngram_iac: "above", accommodation_auroc: "level")[
  *Something remains beyond the rule.* On IAC, all seven groups together lead the rule with n-grams. Accommodation adds to structure by mean F1, though not by
  AUROC. Its features also record which tags, marks and categories the response uses, so their gain need not be due to speakers' adapting to each other.
]

#given(A6: "reproduced", agreement_rated: "above", agreement_on_reddit: "above")[
  *Which class is hardest also follows the labels.* Agreement comes last where a rule makes _none_ easy. Where people judged all three classes, _none_ is harder.
]

= Limitations

CreateDebate is a small share of ABCD's size, all on gun control, and one debate holds much of it. Its intervals are wide, and it cannot stand for a large training set. The links
from IAC's ratings to its posts are a reconstruction. The quote of a rated span is often not the post that the forum records as its parent, and depth follows the recorded parent.
Our lexicons, phrases and similarity model are stand-ins.

Untuned first measurements on all folds of IAC spans and of the ABCD pairs were known before the features were designed, and suggested reading the opening words. After a first run
fell short of them, we compared about a dozen encodings and penalties on the training side of one fold of IAC spans, and made one change: the opening became a bag of n-grams in place
of an exact prefix. On that same side we compared about twenty layers and poolings for the stacked model. It is test data for the other folds, so the IAC scores of the models with
n-grams, and of the stacked model, may be slightly optimistic.

= Conclusion

In our setting, #fact("tally").
#given(A1: "reproduced", all_over_rule_ngram: "close", two_way: "below")[
  Thread structure predicts the study's labels, chiefly because the labels are defined by it. It is not evidence that the shape of a thread tells agreement from disagreement.
]
Whether a large corpus of free labels can replace rated ones needs the full ABCD, which threadlab reads when a user supplies it.

#closing(
  [
    @auroc gives the main grid by AUROC. @three-way and @two-way give every pairing of corpora, with and without _none_. @heaviest lists the features that the model leans on, and
    @mistakes the pairs on which it is surest and wrong.
  ],
  [
    `opening` is the response's first words, `scoped` its words with those that a negator reaches marked, and `first` the vector of its first sentence. `stance` is what rules read of
    phrases of assent and dissent, and `pair` sets the quote's vector against the response's. `form` is the length, tone, cue terms and overlap of the two texts. `thread` is the pair's
    place and how often its speakers answer each other, and `speakers` the scores of their other pairs in the discussion; both look at the whole thread, but at no label. `entailment` is
    an attention head that we train over the first layers of a frozen #fact("entailment") @sbert, which reads quote and response together. It runs on the rated spans alone, and fine-tuning
    those layers in every fold would not fit a run on a CPU. `elsewhere` adds a copy of each regression that is trained on the other corpora, less the shared pairs. Where there are
    ratings, the regressions learn them as soft labels.

    To find suspect side labels, a logistic regression inside each training side weighs the out-of-fold score of the text against the label itself, and learns that from the posters'
    stated intent. A label is suspect when the other one then has a probability of #fact("correction") or more. We chose this among five rules by their flips on the training sides. Summed
    over the folds it flips #fact("flipped") labels, of which the stated intent confirms #fact("mended") and refutes #fact("spoiled").
  ],
  "confusion", "classes", "auroc", "selection", "noise", "three-way", "mistakes", "two-way", "heaviest", "questions",
)
