// Passages of interpretation, which stand only in a run that bears them out.
#import "layout.typ": data

// Each named argument is a claim, a contrast or a fact, with the state that the passage needs of it;
// an array allows any of several. `wording.states` explains the states. Where one differs, and on the
// sample, the passage gives way to `otherwise`.
#let given(passage, otherwise: auto, ..wanted) = {
  let holds((name, allowed)) = (allowed,).flatten().any(state => state in data.states.at(name, default: ()))
  if wanted.named().pairs().all(holds) { passage } else if otherwise == auto [
    This run's results are not those that we have interpreted here, so we leave them to the tables.
  ] else { otherwise }
}
// The same, for a sentence that can simply be left out.
#let aside = given.with(otherwise: none)

#let unshown = ("inconclusive", "no effect")
