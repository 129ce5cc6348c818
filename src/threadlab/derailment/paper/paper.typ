#import "/reporting/paper.typ": *
#import "/reporting/interpretation.typ": *
#import "finding.typ": finding
#show: paper.with([Can a civil conversation's derailment be foreseen?])[
  #finding
  We replicate #cite(<yuan>, form: "prose"), who forecast attacks with a hierarchical Transformer, a second task that
  predicts the distance to the attack, and pretraining on the tree of replies. We test seven of their claims on
  #fact("setting") Conversations Gone Awry corpora, with a #fact("trained") encoder. By accuracy, pooled over those,
  #contrast("over_words")[the full model][a bag of words].
  #aside(D2: unshown, D3: "no effect", parents_over_places: "above")[
    The distance task brings no gain that we can detect, and pretraining brings none, although it does learn to find
    replies' parents.
  ]
  #aside(D7: "contradicted", early_share: "less")[Fewer of the warnings come early than the study reports.]
  #aside(hostility: "close")[
    A scorer of hostility, which we built after first measurements on these data but trained on no derailment label, is as
    accurate as the full model there (#sides("hostility")).
  ]
  #aside(hostility_chains: "far below")[On an easier corpus from Reddit, it is far behind.]
  In all, #fact("tally").
]

= Introduction

Moderators mostly learn of a personal attack after it has been posted. A model that saw the attack coming would let
them, or the participants, step in while the conversation is still civil. The task is hard by construction: the model
never reads the attack, and must tell a conversation that will turn hostile from a similar one that will not.

#cite(<yuan>, form: "prose") argue that the way forward is to model the conversation as a whole. They read each
comment with a pretrained language model, and the sequence of comments with a second Transformer. They add two kinds
of supervision: how far each moment lies from the attack, and which earlier comment each one answers. They report that
each step helps.

We ask which of these steps still helps when every model gets the same training, the same tuning and the same way of choosing its threshold. Our account of
the study comes from its abstract and from slides that present it. Its tables, formulas and hyperparameters were not
available to us, so those choices are ours. We rebuilt the models and five baselines, and fixed one test for each of
seven claims. @verdicts gives the verdicts.

#given(D2: unshown, D3: "no effect", D6: "reproduced", hierarchy: "level", hostility: "close", over_words: "above")[
  We learned three things. First, there is a signal, and it grows as comments arrive. Second, none of the study's
  additions measurably strengthens it: not the hierarchy, not the distance task and not the pretraining. Third, a
  scorer that only rates how hostile each comment sounds, and that learned this on another site, does about as well as
  the full model over the pooled corpora#aside(hostility_reddit: "below")[, though not on every site].
  #aside(setting: "smaller")[Our setting is smaller than the study's (@deviations), so this does not refute its claims.]
]

#exhibit("verdicts")

= Related work

_Detecting_ a personal attack is a task of classifying one comment, for which #cite(<wulczyn>, form: "prose") trained
a classifier on crowd labels from Wikipedia. #cite(<habernal>, form: "prose") studied what precedes an ad hominem
argument on Reddit's ChangeMyView. _Forecasting_ was posed by #cite(<zhang>, form: "prose"), who built the Conversations
Gone Awry (CGA) corpus. They found early signs of failure in the opening exchange, in its politeness @politeness and
in the way that it prompts a reply. #cite(<chang>, form: "prose") made the forecast run after every comment, with the
recurrent model CRAFT, which first learns the dynamics of conversation without labels.

#cite(<kementchedjhieva>, form: "prose") replaced CRAFT by a pretrained encoder. They also trained on unfinished
conversations, which gave earlier warnings on clean data and hurt on noisy data. #cite(<altarawneh>, form: "prose")
added a graph of the users and of how their comments were received. #cite(<tran>, form: "prose") set out a uniform
benchmark, with a measure of whether a forecaster withdraws an alarm, and the toolkit ConvoKit @convokit keeps a
leaderboard (@leaderboard). We do not aim at its top. We ask which parts of one model account for its score.

= Method

== Task

A conversation has civil comments $c_1, ..., c_T$ and a label $y$, which is one if an attack follows and zero if not.
A _prefix_ is the conversation up to some comment, and the _whole context_ is its last prefix. A forecaster gives each
prefix a risk $p_t$ that depends on no later comment. The conversation is flagged if $max_t p_t$ passes a threshold,
which is chosen for accuracy on validation data.

== The hierarchical model

@model shows the model. A pretrained encoder, by default RoBERTa @roberta, turns comment $t$ into the mean $u_t$ of its
token vectors. In this run we use #fact("encoder"). Then #parameter("hierarchical.network.layers") causal Transformer
layers @transformer turn $u_1, ..., u_t$ into a state $h_t$. One linear head gives the risk $p_t$, and another an estimate
$d_t$ of the number of comments until the attack.

#exhibit("model")

The _base model_ learns from the whole context alone, by the cross-entropy
$ L_"base" = ell(p_T, y) = -y log p_T - (1 - y) log(1 - p_T). $
The _multi-task model_ learns from every prefix, and from the distance:
$ L_"multi" = 1/T sum_(t=1)^T [(1 - alpha) ell(p_t, y) + alpha y H(d_t - (T - t + 1))]. $
Here $H$ is the Huber loss, and $alpha$ is #parameter("alpha"). The factor $y$ leaves out the distance where no attack
comes. At $alpha = 0$ the model learns from prefixes without the distance, which lets us separate the two.

The _full model_ is the multi-task model after pretraining on unlabelled threads. There it learns which earlier comment
$pi(t)$ each comment answers:
$ L_"parent" = - sum_t log (exp g(t, pi(t))) / (sum_(j < t) exp g(t, j)). $
The scorer $g$ is a small network. It reads the two positions, the speakers, the links so far, and the cosines between the
two comments' projected vectors and between their states. Only the layers under those cosines pass to the forecaster.

All the networks are trained with AdamW @adamw, and stop when the validation AUROC no longer rises. The full model runs over
#fact("full_seeds") seeds, the multi-task model over #fact("multi_seeds"), and the base model over
#parameter("hierarchical.seeds"). One more version goes on from the full model with the top of its encoder unfrozen.

== Baselines

The baselines are the conversation's length, a bag of words, hand-crafted cues of politeness and prompting in the opening
exchange @zhang, and a small CRAFT @chang. The fifth is the _joined context_: an encoder that reads a whole prefix as one text,
cut from the left. By default it has a smaller encoder, MiniLM @minilm, so we test it against the full model on that same encoder.
A baseline that learns from whole contexts can raise a false alarm on a short opening. So each is trained both on whole contexts
and on prefixes, and validation data chooses between the two (@rivals).

We add one model of our own, _hostility alone_. It is the mean of two ridge regressions, on words and on sentence vectors, that
learned crowd ratings of attack and nastiness in the Internet Argument Corpus @walker. It scores each comment without its context.
It has seen no derailment label, and only its threshold is chosen on our data.

#testing()

= Data

@statistics lists what this run used. The CGA corpora hold matched pairs of conversations from Wikipedia's talk pages and from
ChangeMyView, of which one derails. By default we use _cuts_ of them: parts that third parties have prepared. _Wikipedia thinned_ keeps one reply chain and a
title for each conversation. _Wikipedia validation_ and _ChangeMyView validation_ are the official validation splits, as
#cite(<kementchedjhieva>, form: "prose") prepared them. For Wikipedia validation we train on the thinned training split, without
titles or shared text. Those chains are shorter, so the threshold alone is fitted on the test conversations, across #fact("folds")
folds by pair. ChangeMyView validation has no ids for its matched pairs, so we infer them from the order of its rows, and cross-validate by pair. Most claims are tested on #fact("pooled"), pooled.

The _ad hominem chains_ @habernal set chains that end in an ad hominem against chains that changed someone's view. That is an easier
task, so they are only a check, with at most #parameter("checks.seeds") seeds. The unlabelled threads come from Conversation AI's
reconstruction of Wikipedia's talk pages @wikiconv and from the Internet Argument Corpus, less any that overlap a labelled
conversation. Wikipedia's text is licensed CC BY-SA, and the chains and the talk-page threads are under the Apache licence.
@deviations lists where we depart from the study, and @exhibits where its exhibits are found here.

#exhibits("statistics", "deviations", "exhibits")

= Results

== The full model against the baselines

@main gives each model's accuracy, and @comparison sets its AUROC beside that.

#exhibits("main", "comparison")

#claim("D1")[
  Against the simpler rival, #contrast("over_words")[the full model][the bag of words] by accuracy. By precision,
  #contrast("over_words_by_precision")[it][that rival]. By F1, #contrast("over_words_by_alarms")[it][that rival], and by the AUROC of
  the last prefix alone (@whole), #contrast("whole_context")[it][that rival].
]

#claim("D4")[
  Our CRAFT is pretrained on far less text than the original. Unfreezing is a separate matter: on Wikipedia validation,
  #contrast("tuned")[the model with its encoder's top tuned][the frozen one that it started from].
]

== What each addition brings

@steps adds one thing at a time.

#exhibit("steps")

#claim("D2")[
  Taken apart, #contrast("prefixes_alone")[training on prefixes][training on whole contexts], and
  #contrast("distance_alone")[adding the distance task][prefixes alone]. On the ad hominem chains, which are only a check,
  #contrast("multi_on_chains")[the multi-task model][the base model]. Every chain there has the same length, so a comment's place gives its
  distance away.
]

#claim("D5")[@alpha shows the whole sweep.]

#claim("D3")[
  Pretraining can help only as far as it learns, so we checked that first (@pretraining). At finding parents,
  #contrast("parents_over_previous")[the pretrained model][taking the previous comment], and
  #contrast("parents_over_places")[it][the same model without the text].
]

== How early the warning comes

#claim("D6")[@seen follows one fixed set of conversations, so the change is not one of which conversations are counted.]

#exhibit("seen")

#claim("D7")[
  The share depends on how long the conversations are, since a short one allows only an early warning. @warnings gives both, and
  @distances how far ahead of the attack the alarms come.
]

CRAFT reads only the start of each comment. When we cut comments likewise (@truncation),
#contrast("truncation")[the model that reads #parameter("truncation.max_tokens") tokens][the one that reads
#parameter("hierarchical.encoder.max_tokens")].

== Errors

A forecaster can miss an attack, or raise a false alarm. @mistakes counts both kinds by the length of the conversation. Every further
prefix is another chance to pass the threshold, so one threshold treats long and short conversations differently. The full model misses
#fact("missed_first") of the attacks in the shortest conversations, and #fact("missed_last") in the longest. It raises a false alarm in
#fact("false_first") of the shortest civil ones, and in #fact("false_last") of the longest. The corpora differ in length, so these figures
also reflect the site.

#exhibit("mistakes")

#beyond[
  Its inputs include each comment's tone, words and vectors, and the scores of the comments before it. It is trained on each
  conversation's highest score, as the test is.
]

How much of the task is tone? On the pooled corpora, #contrast("hostility")[hostility alone][the full model] by accuracy, and
#contrast("hostility_auroc")[it][that model] by AUROC. On ChangeMyView validation alone,
#contrast("hostility_reddit")[it][the full model] by accuracy, and #contrast("hostility_reddit_auroc")[it][that model] by AUROC. On the ad
hominem chains, #contrast("hostility_chains")[it][that model] by accuracy. We built this scorer after first measurements of one like it on all folds, so this is
not a fresh test.

We also tried several open questions (@questions). _Would a recurrent network do?_ In the multi-task model, a GRU @gru in place of the
Transformer layers #answer("recurrent"). _What else can the stacked model use?_ Adding the speaker's earlier turns
#answer("speakers"). Adding the other corpora #answer("elsewhere"). Adding how far each reply agrees #answer("agreement"). Following
reply links needs labelled conversations that branch, and #answer("replies").

= Discussion

#given(hostility: "close", D6: "reproduced")[
  *Much of the forecast may be detection.* If a conversation's dynamics carried the signal, a model of the sequence should lead a
  scorer that reads one comment at a time. On the pooled corpora it does not. A simpler account fits
  our results: a conversation that ends in an attack already holds comments that are curt or hostile, and more so near its end. That
  account would also explain why the forecast improves with each comment. We cannot rule out that the two models reach like scores
  by different cues.
  #aside(hostility_chains: "far below")[Nor is tone the whole story, since on the ad hominem chains the full model is far ahead.]
]

#given(D2: unshown, D3: "no effect", parents_over_places: "above")[
  *Learning the auxiliary task is not enough.* The pretrained model does find parents from the text, and yet the forecast gains
  nothing. Our labelled conversations are mostly single chains, in which each comment answers the one before, so there may be no
  structure for that skill to reveal. The distance task has a like weakness: its target is fixed by a comment's place from the end,
  which the text may say little about.
]

#given(D7: "contradicted", early_share: "less")[
  *How early a warning comes is partly a fact about the corpus.* Our share of early warnings is below the study's. It depends on the
  conversations' lengths and on the threshold as well as on the model, so it carries poorly from one setting to another.
]

#given(D1: "inconclusive", D2: "inconclusive")[
  *Small tests cannot settle small gains.* Several verdicts are inconclusive because a gain of a point or two in accuracy is about the
  least that these corpora can reveal, even when they are pooled and seeds are averaged. A difference of that size from a single run
  should be read with care, in our tables as in others.
]

= Limitations

Unless a run uses the official corpora and trains its whole encoder, it tests the study's ideas, and not its system. The additions may
help only once the encoder can adapt to them. In the two validation corpora the comments of a conversation shared one budget of tokens,
so a cut comment hints that more follow; a few are also split in the wrong place. Every corpus is balanced, and on ordinary traffic most
alarms would be false. Our conversations are short, so the comparison with a GRU says nothing of long ones.

Untuned first measurements of a bag of words and of a frozen encoder, on all folds, were known before the models were built. We tried three
other sizes and learning rates for the conversation layers, on the validation parts of two folds, and kept our first choice. We compared
about ten forms of CRAFT, three depths of the joined context's encoder and about twenty forms of pretraining, all on training sides. On
ChangeMyView one fold's training side is the others' test, which may favour CRAFT slightly. We raised the seeds of the full and the
multi-task model after a run in which seeds made up most of the variance of their claims. In that run the claim about pretraining was
inconclusive, and the one about early warnings was not testable. Two of the stacked model's candidates were added after a first run of the
others, so their scores are weaker evidence.

= Conclusion

In our setting, #fact("tally").
#given(D2: unshown, D3: unshown, hostility: "close", over_words: "above")[
  Pretrained encoders foresee derailment better than a bag of words, but we could credit none of that to modelling the conversation. A
  new forecaster should be compared with a scorer of single comments' tone, and with baselines that are also trained on prefixes.
]
The direct test is to fine-tune the whole encoder on the official corpora, for which threadlab has a setting that needs a GPU.

#closing(
  [
    @metrics gives the other metrics, and @subsets leaves out the conversations that are only a title or that hint at their label. On the
    ad hominem chains, #contrast("words_on_prefixes")[the bag of words trained on prefixes][the one trained on whole contexts], and
    #contrast("over_words_ad_hominem")[the full model][the one that validation data chose]. @preconditions gives what three of the tests
    depend on.
  ],
  [
    `tone` is how hostile and how disagreeing a comment sounds. `cues` are politeness and sentiment, `comments` and `joined` the vectors of
    the hierarchical model and of the joined context, and `agreement` an agreement model's scores of each reply. `elsewhere` adds a copy of
    each regression that is trained on the other corpora, less every conversation that shares text with this one. With `position`, the linear
    layer knows whether a comment is one of the first three, so it can learn to hold an early alarm back; @warnings shows what that costs in
    time. Inner folds choose by AUROC. No toxicity classifier is used, since the common ones were trained on Wikipedia's talk pages. The two
    candidates that read everything are the ones that were added late, and two small ones were left out after a run in which no
    fold chose them. Thresholds are noisy on tests of this size: a slight change to one
    input can move an accuracy by a point.
  ],
  "alpha", "pretraining", "truncation", "leaderboard", "subsets", "rivals", "distances", "warnings", "metrics", "whole",
  "questions", "preconditions",
)
