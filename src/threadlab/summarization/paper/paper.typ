#import "/reporting/paper.typ": *
#import "/reporting/interpretation.typ": *
#import "finding.typ": finding
#let weighted(corpus, model, ..how) = score("main", corpus, model, "weighted_f1", ..how)
#let dialogues = "argument_dialogues"
#let resolver(model, metric) = score("pronouns", "pronouns", model, metric)
#show: paper.with([Which sentences of an argument belong in its summary?])[
  #finding
  We replicate #cite(<misra>, form: "prose"), who compared three unsupervised rankers, a support
  vector machine and recurrent networks on two-person dialogues. Their sentence labels are not public,
  so we test ten of their claims on model-labelled dialogues on their three topics, and on e-mail
  with human extracts. The trained model that validation data chooses reaches a weighted F1 of
  #weighted(dialogues, "selected", bare: true) on their gay-marriage dialogues, where they report
  #fact("published").
  #aside(length_share: "most")[
    Over the three topics, and told how many sentences to pick, taking the longest ones closes
    #fact("length_share") of the gap between the best ranker and that model.
  ]
  #aside(S4: "no effect", S5: unshown, S9: "contradicted", topic_cost: "less")[
    We find no gain from the dialogue context that the study emphasizes, no clear gain from resolving
    pronouns, and not the reported cost of changing topic.
  ]
  In all, #fact("tally").
]

= Introduction

An argument in a forum is long, repetitive and full of asides. A reader who wants to know what the two
sides said needs only some of its sentences. #cite(<misra>, form: "prose") asked whether a model can
find them. They had five people summarize each of a set of two-person dialogues, traced the points that
most summaries made back to the sentences that express them, and trained models to recognize those
sentences. They reported that trained models do well where classic summarizers do not, and credited
linguistic features and the context of the dialogue.

The result is attractive, because it suggests that summarizing an argument needs a model of dialogue,
and not only of text. It is also hard to check. The code and the sentence labels are not public, and our
account of the study comes from its abstract and from the authors' talk. We therefore rebuilt every
model, made substitute labels, fixed one test for each of ten claims, and added trivial baselines. @verdicts gives the verdicts.

#given(S1: "reproduced", S2: "reproduced", S4: "no effect", longest_over_lexrank: "above", length_share: "most")[
  We learned three things. First, the study's ordering of methods holds on the dialogues: trained models
  beat the rankers, and LexRank is the best of those.
  #aside(bc3_lexrank: ("level", "below"))[On e-mail with human labels, LexRank has no such lead.]
  Second, a rule that takes the longest sentences also beats the best ranker, and has most of the trained
  models' lead, so that lead is a weak measure of what was learned. Third, the features of the preceding
  sentences add nothing that we can measure to a sentence's own features and position.
]

#exhibit("verdicts")

= Related work

_Extractive summarization_ builds a summary from a text's own sentences. The three rankers in the study
come from work on news. SumBasic @sumbasic favours sentences with frequent words, and discounts the words
that it has already used. KL-Sum @klsum adds the sentence that brings the summary's word distribution
nearest to the source's. LexRank @lexrank favours sentences that are central in a graph of similar
sentences. Conversations have been summarized too, in speech and in e-mail @murray, and the BC3 corpus
@ulrich supplies human extracts of e-mail threads.

_Evaluation._ People disagree about what a summary should hold. The pyramid method @pyramid_method
therefore groups the statements of several summaries into _content units_, and weights each by the
number of summaries that hold it. #cite(<pyramids>, form: "prose") applied it to online arguments, to
find their central propositions. ROUGE @rouge instead counts the n-grams that a summary shares with human
ones.

_Simple baselines._ #cite(<kedzie>, form: "prose") found that many refinements of neural extractive
summarizers do no more than simpler designs. #cite(<sun_length>, form: "prose") showed that ROUGE depends
on a summary's length, so systems must be compared at equal lengths. Both points shape our design. Finally,
language models can label text with an accuracy that rivals crowd workers' on some tasks @gilardi. We rely
on one for our labels, and check our findings against human labels wherever we can.

= Method

== Task

A dialogue is a sequence of sentences. Sentence $i$ has the label $y_i = 1$ if it expresses a content
unit of _high weight_, one that at least three of the five summaries hold. We call such a sentence _important_; any other has $y_i = 0$. A model gives it a score $s_i$.
The study's metric is the F1 of each class $c$, weighted by that class's share of the $n$ sentences:
$ F_"weighted" = sum_c n_c / n F_c. $

Scores become decisions in two ways. Under _the study's protocol_, a classifier calls a sentence
important above a threshold, whereas a ranker takes as many sentences as the labels call important in
that dialogue. We call that number the _gold length_. It tells the rankers something that the
classifiers are not told, so we also report every model _at the gold length_.

== Models

The trivial baselines are the commoner label, a random order, the first sentences, the longest sentences,
and the sentences with the commonest words. We run SumBasic and KL-Sum both as published and as the
package sumy @sumy has them, since the two differ. LexRank links sentences whose cosine is over
#parameter("rankers.lexrank_threshold"). In a tuned version, each training side chooses that value.

The linear support vector machine (SVM) @sklearn reads either the sentence's mean word vector or its
linguistic features $x_i$. It minimizes the squared hinge loss
$ 1/2 norm(w)^2 + C sum_i max(0, 1 - (2 y_i - 1)(w dot x_i + b))^2, $
where $C$ and the threshold are chosen by cross-validation inside the training side. Four groups of
features describe the sentence: readability with length, sentiment by VADER @vader, position, and counts
of word categories. The study took its categories from LIWC @liwc, which is proprietary. By default we use
Empath @empath and model-written lists of function words. Two more groups describe the _context_: the
previous sentence's categories, and the dialogue acts of the previous two. The act tagger is trained on chat
@forsyth. On held-out logs its accuracy is #score("dialogue_acts", "nps_chat", "tagger", "accuracy"), and
#score("dialogue_acts", "nps_chat", "tagger", "accuracy_unseen", bare: true) on posts that do not recur in
training; always guessing the commonest act gives #score("dialogue_acts", "nps_chat", "majority", "accuracy", bare: true).

The networks run a bidirectional LSTM (BiLSTM) @lstm over word2vec @word2vec or GloVe @glove vectors, with
or without a convolution (CNN) before it, and with or without the features beside it. They minimize the
cross-entropy
$ -1/n sum_i [y_i log sigma(s_i) + (1 - y_i) log(1 - sigma(s_i))] $
with AdamW @adamw, over #parameter("networks.seeds") seeds. To avoid choosing a winner on the test, we
let validation data choose among all the trained models in each fold, and call the result the _chosen
model_.

The study also replaced pronouns by their antecedents, which is _coreference resolution_. Our resolver
gives each third-person pronoun the most salient noun that agrees with it, after
#cite(<lappin>, form: "prose"). We developed it on half of the dialogues on gun control and abortion, and
measured it once on a model-labelled sample from the other half. Its accuracy is
#resolver("resolver", "accuracy"), where leaving every pronoun alone gives #resolver("unresolved", "accuracy").

#testing()

= Data

@statistics describes the corpora, which we cross-validate in #fact("folds") folds by thread. The
gay-marriage dialogues are the study's own, with their human summaries and pyramids @pyramids. *Their
sentence labels are model-labelled:* three passes of a language model linked each unit of high weight to the
sentences that express it, and a link counts when two passes agree. *The dialogues on gun control and
abortion are wholly model-labelled.* They are two-person reply chains that we drew from the Internet Argument
Corpus @walker, the study's forum, and they have no human summary. Three passes of a language model chose the
sentences that most summaries would cover, and were told to expect about two sentences in five; a sentence needs all three. Most claims are tested on these
_three topics_ together.

To compare topics under one labelling, we also relabelled the gay-marriage dialogues in the second way. The two
labellings agree at a Cohen's κ of #score("labellings", dialogues, "gay_marriage", "kappa"). Over the AUROC of
the #fact("systems") models that run on both, their rank correlation is #fact("order"). BC3 is our check on human
labels: a sentence is important there when two of three people extracted it. BC3 is licensed CC BY-SA, the chat
corpus is for non-commercial research, and the others state no licence. The word vectors that we fit never see a
discussion that shares text with a test corpus. @deviations lists where we depart from the study, and @exhibits
where its exhibits are found here.

#exhibits("statistics", "deviations")

= Results

== Trained models, rankers and length

@comparison shows every model under both protocols, and @main and @gold-length give the numbers.

#exhibits("comparison", "main")

#claim("S1")[
  At the gold length, #contrast("longest_over_lexrank")[taking the longest sentences][a tuned LexRank].
  On BC3’s human labels, #contrast("bc3_over_longest")[the chosen model][the longest sentences]. By bigram
  ROUGE against the human summaries, which owes only the length to our labels,
  #contrast("dialogues_rouge")[it][them].
]

#claim("S2")[
  LexRank's threshold matters too: #contrast("tuned_lexrank")[the tuned version][the usual one]. SumBasic
  and KL-Sum avoid repeating what they have picked, whereas a label marks every sentence that makes an
  important point, repeated or not. By AUROC within a dialogue (@ranking),
  #contrast("redundancy")[sumy's SumBasic without that step][the one with it]. BC3 is a check on
  both points. There, #contrast("bc3_lexrank")[LexRank][sumy's SumBasic] by weighted F1, and
  #contrast("bc3_redundancy")[the version without that step][the one with it].
]

#claim("S7")[Our labels are not the study's, so this compares two settings, and not two runs of one.]

== Features and context

@ablation uses each group of features alone, adds it to the word vectors, and removes it from all the groups.

#exhibit("ablation")

#claim("S3")[
  Among the SVMs alone, #contrast("svm_features")[the one on the features][the one on
  word vectors]. The features include the sentence's length and position. As for the kind of vectors, #contrast("glove")[the BiLSTM on GloVe][the one on word2vec].
]

#claim("S4")[]

#claim("S5")[
  A share of #resolver("resolver", "precision") of our resolver's replacements are right. On all three topics, #contrast("network_coreference")[the network with pronouns resolved][the one
  without]. @ablation-coreference repeats the ablation with them resolved.
]

#claim("S6")[
  The talk's reason is that short conversational sentences read as positive. We therefore hold length fixed
  in the test, and @sentiment shows the weight with and without it.
]

== Topics and links

#claim("S8")[@categories lists the word categories that weigh most on each topic.]

#claim("S9")[@transfer gives every pair of corpora, e-mail included.]

#claim("S10")[
  Our own test is on BC3’s human links, without quoted lines. A sentence counts as linked when its cosine with a
  part of a summary passes a threshold from the other folds (@linking).
]

== Errors

A model can miss an important sentence, or pick an unimportant one. @mistakes counts both kinds by the length of
the sentence. The chosen model misses #fact("missed_first") of the important sentences in the shortest band, and
#fact("missed_last") in the longest. Of the unimportant ones, it picks #fact("false_first") in the shortest band and
#fact("false_last") in the longest.

#exhibits("mistakes", "exhibits")

#beyond[
  Its inputs include words, sentence vectors from pretrained encoders, and how near a sentence comes to what each
  speaker says before and after it. It is never told the gold length.
]

We also tried two open questions (@questions). _Are dialogues with more agreement easier to summarize?_ We scored
each turn with an agreement model that saw none of these discussions, and split each corpus's threads at the median. By
weighted F1, having more agreement #answer("ease"). By AUROC, it #answer("ease_ranking"). _Does the sequence help?_
Adding the scores of the neighbouring sentences to the stacked model #answer("neighbours").

= Discussion

#given(S1: "reproduced", length_share: "most", topics_over_longest: "above", redundancy: "above")[
  *The rankers are the wrong yardstick.* That trained models beat SumBasic and KL-Sum is true, and says little.
  Those two are built to avoid repetition, whereas the dialogues' labels mark every repetition of a point, so they are judged on a task that they were
  not made for. #aside(bc3_redundancy: "below")[In e-mail, where people chose the extracts and lines are quoted again, avoiding repetition helps.] Length is the baseline to beat. It has a plain reason to work: a longer sentence has more room to
  hold a content unit, and F1 over sentences charges nothing for the words that it takes. The trained models do know
  more than length, but a future study should report how much more, or fix a budget of words.
]

#given(S4: "no effect", S5: unshown)[
  *These features do not capture context.* The previous sentence's categories and acts are coarse, and the act
  tagger comes from chat, so our result does not show that context is irrelevant. It shows that this way of
  supplying it does not help here. The test of coreference is weaker still, since many of our resolver's
  replacements are wrong.
]

#given(S9: "contradicted", topic_cost: "less")[
  *What the SVM learns is hardly about the topic.* It loses far less on a new topic than the authors saw in earlier
  work. That fits the first point, since length, position and function words mean the same in any debate. It may
  also reflect our labels: one language model labelled all three topics, and so applied one notion of importance.
]

= Limitations

The model-labelled links come from one model, so the agreement of its passes shows consistency, and not truth. They
may favour what a model finds salient. The dialogues on gun control and abortion are not the study's own. E-mail is
another genre, and not another topic. The corpora are small, and so are the networks and the text behind our word
vectors. The halves in the question on agreement are small, and their agreement scores are a model's.

Untuned first measurements on all folds of every corpus were known before the models were built. We added the
published SumBasic and KL-Sum to the first two tests after seeing their scores on the gay-marriage dialogues, which
can only make those claims harder to reproduce. Four of the stacked model's inputs were added after we had seen the
test scores of the others, so its scores may be slightly optimistic.

= Conclusion

In our setting, #fact("tally").
#given(S1: "reproduced", S4: "no effect", length_share: "most")[
  The study's main comparison stands. Its context features add nothing to a sentence's own features and position, and
  length alone gives most of the trained models' advantage. Work on summarizing arguments should report a length baseline.
]
Releasing the original sentence labels would allow a direct test, and threadlab can run it unchanged.

#closing(
  [
    @weights shows the weights of the content units. Calling nothing important already gives a weighted F1 of
    #weighted("bc3", "majority") on BC3, so @f1-important gives the F1 of the important class, @balanced-accuracy a
    class-balanced score and @auroc the AUROC. Quoted lines are easy negatives in e-mail, so @unquoted scores BC3
    without them. @extracts scores whole extracts. The package sumy leaves a part out of each of two published
    algorithms: that SumBasic's pick must hold the likeliest word, and that KL-Sum's divergence runs over all the
    dialogue's words. @preconditions gives what the test of coreference depends on.
  ],
  [
    `discourse` is the sentence's length, tone and place, its centrality, and how near it comes to what each speaker
    says before and after it. `neighbours` adds the scores of the sentences around it, of its turn and of its
    dialogue, and `linguistic` the study's features. The four inputs that were added late are these. `semantic` are
    vectors from the encoder's top layer, with `discourse` by those, and `deep` are vectors from a second encoder
    @roberta. `elsewhere` adds regressions that are trained on the other corpora, and `trees` averages the score with
    that of extra trees over the linear layer's inputs. Four smaller candidates were left out after a run in which no
    fold chose them.
  ],
  "weights", "categories", "linking", "gold-length", "ranking", "f1-important", "balanced-accuracy", "auroc",
  "ablation-coreference", "unquoted", "transfer", "sentiment", "extracts", "questions",
  "preconditions",
)
