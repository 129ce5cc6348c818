# The test of each claim. docs/evidence.md describes the format and the verdicts.
claims:
  - id: A1
    claim: Thread structure beats features of the response alone.
    published: structure scores higher
    cell: {experiment: main, metric: macro_f1}
    rows:
      createdebate: {published: 0.692 against 0.508 on ABCD}
      createdebate/two_way: {cell: {experiment: two_way}, published: three-way only}
      iac: {published: 0.542 against 0.319}
      iac/two_way: {cell: {experiment: two_way}, published: three-way only}
      abcd: {direct_at: [cpu, paper], optional: true, published: 0.692 against 0.508}
      abcd/two_way: {cell: {experiment: two_way}, optional: true, published: three-way only}
    tests:
      - {left: {model: structure}, is: above, right: {model: response}}
  - id: A2
    claim: Structure with accommodation beats structure alone, and beats the response features.
    published: the two together score higher
    cell: {experiment: main, metric: macro_f1}
    rows:
      createdebate: {published: 0.752 against 0.692 and 0.508 on ABCD}
      createdebate/two_way: {cell: {experiment: two_way}, published: three-way only}
      iac: {published: 0.543 against 0.542 and 0.319}
      iac/two_way: {cell: {experiment: two_way}, published: three-way only}
      abcd: {optional: true, published: 0.752 against 0.692 and 0.508}
      abcd/two_way: {cell: {experiment: two_way}, optional: true, published: three-way only}
    tests:
      - {left: {model: structure_accommodation}, is: above, right: {model: [structure, response]}}
  - id: A3
    claim: On ABCD, the score rises with the amount of training data.
    published: a rising curve
    cell: {experiment: curve, metric: macro_f1}
    rows:
      createdebate: {}
      abcd: {direct_at: [cpu, paper], optional: true}
    tests:
      - {left: {model: share_1}, is: above, right: {model: share_0.1}}
  - id: A4
    claim: A large amount of ABCD labels predicts IAC as well as IAC's own labels do.
    published: 0.567 against 0.578
    cell: {experiment: main, model: best, metric: macro_f1}
    rows:
      iac: {}
    tests:
      - {left: {train: abcd}, is: about, right: {train: iac}}
    missing: the full ABCD corpus
    beside:
      - {left: {train: createdebate}, is: about, right: {train: iac}}
  - id: A5
    claim: On AWTP, training on ABCD beats training on IAC.
    published: 0.444 against 0.361
    cell: {experiment: main, model: best, metric: macro_f1}
    rows:
      awtp: {}
    tests: []
    missing: AWTP's threads, on which the claim rests; our pairs are text only
    beside:
      - {left: {train: createdebate}, is: above, right: {train: iac}}
      - {left: {train: abcd}, is: above, right: {train: iac}}
  - id: A6
    claim: Agreement is the hardest class.
    published: our reading of the error analysis
    cell: {experiment: main, model: best}
    rows:
      createdebate: {}
      iac: {}
      iac_spans: {}
      abcd: {direct_at: [cpu, paper], optional: true}
    tests:
      - {left: {metric: f1_agree}, is: below, right: {metric: [f1_disagree, f1_none]}}

contrasts:
  structure_over_rule:
    both: {experiment: main, corpus: createdebate, metric: macro_f1}
    left: {model: structure}
    right: {model: none_rule}
  best_over_rule:
    both: {experiment: main, corpus: createdebate, metric: macro_f1}
    left: {model: best}
    right: {model: none_rule}
  best_over_ngram:
    both: {experiment: main, corpus: iac_spans, metric: macro_f1}
    left: {model: best}
    right: {model: ngram}
  none_added:
    both: {experiment: none_added, corpus: iac, metric: macro_f1}
    left: {model: structure}
    right: {model: response}
  none_by_rule:
    both: {experiment: none_by_rule, corpus: iac, metric: macro_f1}
    left: {model: structure}
    right: {model: response}

questions:
  adaptation:
    left: {experiment: adaptation, model: adapted, metric: macro_f1}
    right: {model: alone}
  scarce:
    left: {experiment: scarce, model: adapted, metric: macro_f1}
    right: {model: alone}
  corrected:
    left: {experiment: correction, model: corrected, metric: macro_f1}
    right: {model: side_labels}
  pruned:
    left: {experiment: correction, model: pruned, metric: macro_f1}
    right: {model: side_labels}
  stated_intent:
    left: {experiment: correction, model: stated_intent, metric: macro_f1}
    right: {model: side_labels}
