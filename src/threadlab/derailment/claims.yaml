# The test of each claim. docs/evidence.md describes the format and the verdicts.
claims:
  - id: D1
    claim: The full model beats the baselines on accuracy and precision.
    published: &stated stated; the figures were not available to us
    cell: {experiment: main}
    rows: &all
      wiki_validation: &wiki {cell: {train: wiki_thinned}, optional: true}
      wiki_thinned: &cut {optional: true}
      cmv_validation: *cut
      cmv_ad_hominem: *cut
      cga_wiki: &official {optional: true, direct_at: [paper]}
      cga_cmv: *official
    tests:
      - both: {metric: [accuracy, precision]}
        left: {model: hierarchical_full}
        is: above
        right: {model: [majority, length, bag_of_words, handcrafted, craft, concatenation]}
  - id: D2
    claim: Prefix training with the distance task beats the base model.
    published: *stated
    cell: {experiment: main, metric: accuracy}
    rows: *all
    tests:
      - {left: {model: hierarchical_multi}, is: above, right: {model: hierarchical_base}}
  - id: D3
    claim: Structure pretraining beats the multi-task model.
    published: *stated
    cell: {experiment: main, metric: accuracy}
    rows: *all
    tests:
      - {left: {model: hierarchical_full}, is: above, right: {model: hierarchical_multi}}
  - id: D4
    claim: A pretrained language model beats CRAFT and hand-crafted features.
    published: *stated
    cell: {experiment: main, metric: accuracy}
    rows: *all
    tests:
      - {left: {model: hierarchical_base}, is: above, right: {model: [craft, handcrafted]}}
  - id: D5
    claim: On Wikipedia, the score peaks at an inner value of α.
    published: *stated
    cell: {experiment: alpha, metric: accuracy}
    rows: {wiki_validation: *wiki, wiki_thinned: *cut, cga_wiki: *official}
    tests:
      - {left: {model: alpha_chosen}, is: above, right: {model: [alpha_0, alpha_1]}}
  - id: D6
    claim: The forecast improves as more comments are seen.
    published: *stated
    cell: {model: hierarchical_full, metric: auroc}
    rows: *all
    tests:
      - {left: {experiment: seen_most}, is: above, right: {experiment: seen_1}}
  - id: D7
    claim: About 80% of warnings come before five comments have been seen.
    published: "0.80"
    cell: {experiment: main, model: hierarchical_full, metric: early_warnings}
    rows:
      {wiki_validation: *wiki, wiki_thinned: *cut, cmv_validation: *cut, cga_wiki: *official, cga_cmv: *official}
    tests:
      - {is: about, right: 0.8, margin: 0.05}

contrasts:
  over_words_wiki_validation: &words
    both: &on_wiki {experiment: main, train: wiki_thinned, test: wiki_validation, metric: accuracy}
    left: {model: hierarchical_full}
    right: {model: bag_of_words}
  over_words_wiki_thinned:
    {<<: *words, both: {experiment: main, corpus: wiki_thinned, metric: accuracy}}
  over_words_cmv_validation:
    {<<: *words, both: {experiment: main, corpus: cmv_validation, metric: accuracy}}
  over_words_cmv_ad_hominem:
    {<<: *words, both: {experiment: main, corpus: cmv_ad_hominem, metric: accuracy}}
  whole_context:
    {<<: *words, both: {experiment: whole_context, corpus: cmv_ad_hominem, metric: auroc}}
  prefixes_alone:
    both: *on_wiki
    left: {experiment: alpha, model: alpha_0}
    right: {model: hierarchical_base}
  distance_alone:
    both: *on_wiki
    left: {model: hierarchical_multi}
    right: {experiment: alpha, model: alpha_0}
  tuned:
    both: *on_wiki
    left: {model: hierarchical_full_tuned}
    right: {experiment: before_tuning, model: hierarchical_full}
  truncation:
    both: *on_wiki
    left: {experiment: truncation, model: hierarchical_multi}
    right: {model: hierarchical_multi}
  pretraining:
    both: {experiment: pretraining, corpus: threads, metric: parent_accuracy}
    left: {model: structure}
    right: {model: previous_comment}

questions:
  recurrent:
    left: {experiment: recurrent, model: gru, metric: accuracy}
    is: about
    right: {experiment: main, model: hierarchical_multi}
  speakers:
    left: {experiment: beyond, model: with_speakers, metric: accuracy}
    right: {model: ensemble}
  replies:
    left: {experiment: beyond, model: with_replies, metric: accuracy}
    right: {model: ensemble}
  elsewhere:
    left: {experiment: beyond, model: across_corpora, metric: accuracy}
    right: {model: ensemble}
  agreement:
    left: {experiment: beyond, model: with_agreement, metric: accuracy}
    right: {model: ensemble}
