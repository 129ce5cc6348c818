// What the three papers share: how prose reads the results, and the sections that all have.
#import "layout.typ": *

#let fact(name) = data.facts.at(name)
#let parameter(path) = str(path.split(".").fold(data.parameters, (tree, key) => tree.at(key)))

// A score with its interval or, if `bare`, without.
#let score(experiment, test, model, metric, train: none, bare: false) = {
  let key = (experiment, if train == none { test } else { train }, test, model, metric)
  let parts = data.scores.at(key.join("/"), default: ("(not run)",))
  (if bare { parts.first() } else { parts.join(" ") }).replace(" ", "\u{a0}")
}

// The figures of a contrast in claims.yaml, and a clause whose verb follows its interval.
#let sides(name) = data.contrasts.at(name, default: (sides: "not run")).sides
#let figures(name) = [#sides(name)\; difference #data.contrasts.at(name).gap]
#let contrast(name, left, right) = if name in data.contrasts [
  #left #data.contrasts.at(name).verb #right (#figures(name))#[]] else [
  #left was not compared with #right in this run#[]]

// A claim with its verdict and reason, as the target of every link to that verdict.
#let claim(id, remarks) = {
  let found = data.claims.at(id)
  let evidence = either(
    () => [; #link("scores/" + fact("study") + "-evidence.csv")[every comparison]],
    none,
  )
  [#strong[#id. #found.claim] #label(id) #badge(found.verdict) #found.reason #remarks
    (Evidence: @corpora#evidence.)]
  parbreak()
}

#let paper(title, abstract, body) = page-of(
  title,
  [A threadlab replication, generated from the results of one run],
  links: (("All three studies", "index.html"), ("This paper as PDF", fact("study") + ".pdf")),
  {
    heading(numbering: none)[Abstract]
    abstract
    set heading(numbering: "1.1")
    body
  },
)

#let evidence = [
  Each fold keeps a whole group of related items on one side. Vocabularies, scaling, thresholds and
  early stopping are fitted on the _training side_, without the fold that is tested. A score is the
  mean over seeds on the pooled test folds. Brackets, and ± in the tables, give #fact("level")
  intervals from #fact("draws") bootstrap resamples @efron of groups and seeds together
  @multiberts, and differences are paired on those resamples. A bootstrap is too sure of itself where
  groups or seeds are few, so we widen the intervals by Student's _t_. AUROC is the chance that a
  positive item outscores a negative one, and needs no threshold.
]

#let testing() = [
  == How the claims are tested

  #evidence

  Each claim has one test: the mean of its differences on the corpora that bear on it, weighted by
  their items. A claim of several comparisons needs all of them, and reports its _weakest_, which has
  the largest p-value. That one is biased low, so we widen its upper bound for their number. A claim of
  "about" is a test of equivalence within a margin. We correct for the number of claims by the method
  of #cite(<holm>, form: "prose"). A claim is _reproduced_ if every comparison holds, and
  _contradicted_ if one goes the other way or has its whole interval outside its margin. Otherwise it shows _no effect_
  if the interval rules out a gain of #fact("smallest_gain"), and is _inconclusive_ if it does not. We
  then give the effect that the test would find four times in five, since a test with little power
  says little by failing @card. A claim is _not testable_ if data are missing, a precondition
  fails, or its test could have ended in only one way.

  The tests were committed before the run that they judge, but they were written after a first round
  of results with weaker models. The other comparisons in the text decide no claim, and are not
  corrected for their number. #fact("fidelity")
]

#let answer(name) = fact("answer_" + name)

#let beyond(reads) = [
  == Beyond the study

  Nothing in this section bears on a verdict. To see how much the study's models leave unused, we
  built a stacked model @wolpert. Each kind of input, such as the words or the vectors, gets a ridge regression, and a linear
  layer combines their out-of-fold scores. #reads In each fold, #fact("beyond_folds") inner folds of
  the training side choose the inputs from a short list. The stacked model scores above the best
  replicated one on #fact("beyond_ahead") (@improved).

  #exhibit("improved")
]

#let references = bibliography("references.yaml", title: [References], style: "elsevier-harvard")

// The references, and then the appendices: a guide to them, and all their tables.
#let closing(more-results, candidates, ..tables) = [
  #after-exhibits
  #references

  #counter(heading).update(0)
  #set heading(numbering: "A.1", supplement: [Appendix])

  = Further results

  #more-results @tests gives what stands beside each verdict, and @corpora each test corpus by
  corpus.
  #if "challengers" in data.exhibits [
    Your own models stand in the main tables, and take no part in the claims. @challengers compares
    them with each of the others.
  ]

  = The stacked model's candidates

  @candidates gives every candidate with its inputs. `words` are hashed words and word pairs, and
  `vectors` come from a frozen #fact("beyond_encoder") @minilm @sbert#fact("beyond_precision"),
  which reads a whole text sentence by sentence. #candidates

  The models that come with the package are chosen in another way, on corpora that they have not seen,
  and their cards give their scores.

  = Compute and provenance

  This run is at the #raw(fact("scale")) scale. The study's jobs took #fact("minutes") minutes in all on this hardware: #fact("hardware").
  @compute splits that time by the rules of the workflow#if fact("variation") [; a job that this variation took over from
  another run counts only as a copy]. @provenance records the code and the data, @parameters and
  @beyond-parameters the settings, and @identifiers the names that commands and files use. In the HTML
  version of this paper, each table and figure links to its data and its code, and gives the command
  that retrains it.

  = Tables and figures of the appendices

  #exhibits(
    floats: false,
    ..tables,
    ..if "challengers" in data.exhibits { ("challengers",) },
    "corpora", "tests", "candidates", "compute", "provenance", "identifiers", "parameters", "beyond-parameters",
  )
]
