#import "../paper.typ": *
#show: paper.with([Can a civil conversation's derailment be foreseen?])[
  We replicate #cite(<yuan>, form: "prose"), who forecast personal attacks with a hierarchical
  Transformer, a second task that predicts the distance to the attack, and pretraining on the reply
  tree. In our setting the full model's accuracy is #fact("full"). A bag of words gets
  #fact("words"). In all, #fact("tally").
]

= Question and method

After each comment of a conversation that is still civil, how likely is it to end in a personal
attack? A conversation is flagged when any prefix scores over a threshold from validation data. No
prefix's score depends on a later comment. Our account of the study comes from slides that present
it; its tables, formulas and hyperparameters were not available to us, so those choices are ours.

A pretrained encoder turns each utterance into the mean of its token vectors, and
#parameter("hierarchical.network.layers") causal Transformer layers read their sequence.
`hierarchical_base` learns from whole contexts. `hierarchical_multi` learns from every prefix, and
a second head regresses closeness: one over the distance in comments to the attack, and zero for a
conversation that never derails. Its squared error has the weight α, here #parameter("alpha"), and
the classification loss the rest; when α is one, closeness is the score. `hierarchical_full` first
learns to find each utterance's parent. Each runs over #parameter("hierarchical.seeds") seeds.
`hierarchical_full_tuned` goes on from the full model with the top of its encoder unfrozen
(layers: #parameter("tuned.layers")\; seeds: #parameter("tuned.seeds")).

The baselines are length, a bag of words, politeness and prompt cues of the opening exchange
@zhang, CRAFT @chang, and an encoder over the joined context, cut from the left. #evidence

= Data

@statistics lists what this run used. The Conversations Gone Awry (CGA) corpora @zhang @chang hold
matched pairs of conversations from Wikipedia, whose text is CC BY-SA, and from ChangeMyView.
`wiki_thinned` is a third party's cut of the first, with one reply chain and a title per
conversation. `wiki_validation` and `cmv_validation` are the official validation splits as
#cite(<kementchedjhieva>, form: "prose") prepared them. For `wiki_validation`, the main Wikipedia
test, we train on the thinned training split, re-spaced to match and without titles or shared text,
and fit only the threshold on the test conversations, across #fact("folds") folds by pair.
`cmv_validation` is cross-validated by inferred pair. `cmv_ad_hominem` @habernal, under the Apache
licence, sets chains that end in an ad hominem against chains that earned a delta, and is
cross-validated by submission. Unlabelled `threads` come from Conversation AI's wikidetox, under
the Apache licence, and from the Internet Argument Corpus @walker. The attack itself is never input.

#exhibit("statistics")

= Deviations from the study

@deviations lists what differs.

#exhibit("deviations")

= Results

== The comparison

#let over-words(test) = [On #raw(test), #contrast("over_words_" + test)[the full model][the bag of words].]

@main and @comparison compare the models by accuracy, and @metrics, at the end, gives the other
metrics. #over-words("wiki_validation") #over-words("wiki_thinned") #over-words("cmv_validation")
#over-words("cmv_ad_hominem") On `wiki_validation`,
#contrast("tuned")[the tuned model][the frozen one that it started from].

The baselines learn from whole contexts and are then asked about every prefix, so a short opening
can raise a false alarm. @whole removes that handicap by scoring the last prefix alone. There, on
`cmv_ad_hominem`, #contrast("whole_context")[the full model][the bag of words]. @leaderboard gives
reference points, and @subsets leaves out conversations that are empty or that hint at their label.

#exhibit("main")
#exhibit("comparison")
#exhibit("whole")
#exhibit("leaderboard")
#exhibit("subsets")

== What does each addition bring?

@steps adds one thing at a time. On `wiki_validation`,
#contrast("prefixes_alone")[training on prefixes alone][training on whole contexts], and
#contrast("distance_alone")[adding the distance task][prefixes alone]. @alpha sweeps the weight of
that task. At finding parents, #contrast("pretraining")[the pretrained model][taking the previous
comment], as @pretraining shows; pretraining can only help as far as it learns that task. Except in the official corpora, our labelled conversations carry no
reply tree, so this is a weak test of pretraining.

#exhibit("steps")
#exhibit("alpha")
#exhibit("pretraining")

== How early is the warning?

@seen follows the score as comments arrive, and @warnings says when the alarms come. Many contexts
are short, so an early alarm is often the only kind possible.

#exhibit("seen")
#exhibit("warnings")

== Cutting utterances short

CRAFT reads only the start of each utterance. In @truncation we cut ours likewise:
#contrast("truncation")[the model that reads #parameter("truncation.max_tokens") tokens][the one that
reads #parameter("hierarchical.encoder.max_tokens")].

#exhibit("truncation")

#claims()

#beyond[
  `cues` are politeness and tone, `comments` and `joined` the vectors of the hierarchical model and
  of the concatenation baseline, and `agreement` the agreement study's scores of each reply.
  `elsewhere` adds a twin of each regression that is trained on the other corpora, less every
  conversation that shares text with this one. The linear layer reads the scores of the comment
  and of those before it, and whether it is one of the first three. It is trained on each
  conversation's highest score, as the test is, so it can learn to hold an early alarm back;
  @warnings shows what that costs in time. Inner folds choose by AUROC. No toxicity classifier is
  used, since the common ones were trained on Wikipedia's talk pages. We added the two candidates
  that read everything after a first run of the others had missed the targets on `wiki_validation`
  and `cmv_ad_hominem`, so a target that they meet is weaker evidence. Thresholds are noisy on tests
  of this size: a slight change to one input can move an accuracy by a point.
]

== The open questions

@questions gives the evidence. _Does a recurrent conversation encoder do as well?_ We put a GRU in
place of the Transformer layers of `hierarchical_multi`, with the same inputs, loss and seeds. Set
against that model, with the claims' margin of equivalence, the GRU #answer("recurrent"). Our
conversations are short, so this says nothing of long ones.

_Do speakers' earlier turns help?_ Set against the ensemble, a model that also reads them
#answer("speakers"). _Do reply links?_ A model that follows a comment's ancestors
#answer("replies")\; that needs a labelled corpus whose conversations branch, as the official
Wikipedia corpus's do. A model that borrows from the other corpora #answer("elsewhere"). One that
reads the agreement scores #answer("agreement").

#exhibit("questions")

= Limitations

The test sets are small, so differences of the size that the literature reports are within our
intervals. In the two validation corpora the comments of a conversation shared one token budget, so
a cut comment hints that more follow; a few are also split in the wrong place. The negatives of
`cmv_ad_hominem` are unusually good threads, so it is not a measure of CGA. Every corpus is balanced,
and on ordinary traffic most alarms would be false. Untuned first measurements of a bag of words and
a frozen encoder on all folds were known before the models were built. We also tried three other
sizes and learning rates for the conversation layers, on the validation parts of two folds, and kept
our first choice.

= All metrics

#exhibit("metrics")

#closing()
