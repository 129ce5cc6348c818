# The test of each claim. docs/evidence.md describes the format and the verdicts.
claims:
  - id: S1
    claim: Trained models beat the three rankers.
    published: 0.71 against the upper 0.50s
    cell: {experiment: gold_length, metric: weighted_f1}
    rows: &both {argument_dialogues: {}, bc3: {}}
    tests:
      - left:
          model: [svm_embeddings, svm_features, bilstm, cnn_bilstm, bilstm_features, cnn_bilstm_features]
        is: above
        right: {model: [sumbasic, klsum, lexrank]}
  - id: S2
    claim: LexRank is the best ranker.
    published: in the upper 0.50s
    cell: {experiment: main, metric: weighted_f1}
    rows: *both
    tests:
      - {left: {model: lexrank}, is: above, right: {model: [sumbasic, klsum]}}
  - id: S3
    claim: Linguistic features improve on word vectors alone, for the SVM and for the networks.
    published: 0.71 against the 0.60s
    cell: {experiment: main, metric: weighted_f1}
    rows: *both
    tests:
      - {left: {model: svm_features}, is: above, right: {model: svm_embeddings}}
      - {left: {model: bilstm_features}, is: above, right: {model: bilstm}}
      - {left: {model: cnn_bilstm_features}, is: above, right: {model: cnn_bilstm}}
  - id: S4
    claim: Context features improve on the sentence alone.
    published: stated without a figure
    cell: {experiment: ablation, metric: weighted_f1}
    rows: *both
    tests:
      - {left: {model: all}, is: above, right: {model: sentence_only}}
  - id: S5
    claim: Coreference resolution helps.
    published: stated for gun control and abortion
    cell: {model: all, metric: weighted_f1}
    rows: {argument_dialogues: {}}
    tests:
      - both: {corpus: [gun_control, abortion]}
        left: {experiment: ablation_coreference}
        is: above
        right: {experiment: ablation}
    missing: the topics gun_control and abortion
    beside:
      - {left: {experiment: ablation_coreference}, is: above, right: {experiment: ablation}}
  - id: S6
    claim: Positive sentiment predicts that a sentence is unimportant.
    published: stated without a figure
    cell: {experiment: sentiment, model: positive_sentiment, metric: auroc}
    rows: *both
    tests:
      - {is: below, right: 0.5}
  - id: S7
    claim: The best weighted F on gay marriage is about 0.71.
    published: "0.71"
    cell: {experiment: main, model: selected, metric: weighted_f1}
    rows: {argument_dialogues: {}}
    tests:
      - {is: about, right: 0.71}
  - id: S8
    claim: Gun control is the easiest topic, and the useful categories differ by topic.
    published: 0.74 against 0.71 and 0.67
    cell: {metric: weighted_f1}
    rows: {argument_dialogues: {}}
    tests:
      - both: {experiment: main, model: selected}
        left: {corpus: gun_control}
        is: above
        right: {corpus: [argument_dialogues, $topics]}
      # If the useful categories differ, those learned on another topic do worse.
      - left: {experiment: ablation, model: alone_categories}
        is: above
        right: {experiment: transfer, model: svm_categories, train: $topics}
    missing: a topic named gun_control
  - id: S9
    claim: Training on another topic costs about 10%.
    published: about 10%, in the authors' earlier work
    cell: {model: svm_features, metric: weighted_f1}
    rows: {argument_dialogues: {}}
    tests:
      - {left: {experiment: transfer, train: $topics}, is: about, right: {experiment: main}, times: 0.9}
    missing: a second topic; e-mail is another genre
    beside:
      - {left: {experiment: transfer, train: bc3}, is: about, right: {experiment: main}}
  - id: S10
    claim: Summary units cannot be linked to their sentences automatically.
    published: stated without a figure
    cell: {experiment: linking, metric: kappa}
    rows: {bc3: {}}
    tests:
      - {left: {model: [tfidf, encoder]}, is: below, right: 0.6}

contrasts:
  dialogues_over_longest:
    both: {experiment: gold_length, corpus: argument_dialogues, metric: weighted_f1}
    left: {model: selected}
    right: {model: longest}
  bc3_over_longest:
    both: {experiment: gold_length, corpus: bc3, metric: weighted_f1}
    left: {model: selected}
    right: {model: longest}
  dialogues_rouge:
    both: {experiment: extracts, corpus: argument_dialogues, metric: rouge_2}
    left: {model: selected}
    right: {model: longest}
  glove:
    both: {experiment: main, corpus: argument_dialogues, metric: weighted_f1}
    left: {model: bilstm_glove}
    right: {model: bilstm}
  coreference:
    both: {corpus: argument_dialogues, model: all, metric: weighted_f1}
    left: {experiment: ablation_coreference}
    right: {experiment: ablation}

questions:
  ease:
    left: {experiment: more_agreement, metric: weighted_f1}
    right: {experiment: less_agreement}
  ease_ranking:
    left: {experiment: more_agreement, metric: auroc}
    right: {experiment: less_agreement}
  neighbours:
    left: {experiment: beyond, model: portable, metric: weighted_f1}
    right: {model: words}
