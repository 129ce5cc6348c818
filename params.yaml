# Every experimental choice, once. A scale, at the end, overrides what differs.
# Try a change without editing this file:  ./reproduce --name RUN --set derailment.alpha=0.25
# Each key is explained beside its type, in the settings.py of its package.

data:
  remote: ../shared/data/dvc-remote # if this folder is absent, corpora come from their origins
  files_url: https://raw.githubusercontent.com
  archives_url: https://github.com
  convokit_url: https://zissou.infosci.cornell.edu/convokit/datasets
  attempts: 4
  pause: 1

splits:
  folds: 5
  seed: 0

liwc: null # your LIWC .dic file; null uses the open lexicon

quotations: false # true puts corpus text in a run's agreement paper, which you must then not publish

own: # docs/your-own.md walks through both
  corpora: {} # such as {support: {study: derailment, file: my/threads.csv}}
  models: {} # such as {bayes: {study: agreement, file: my/bayes.py}}

evaluation:
  draws: 1000
  seed: 0
  level: 0.95
  tolerance: {seed_deviations: 4, interval_share: 0.5, items: 2}

seed_factors: {hierarchical_multi: 3, hierarchical_full: 3}

summarization:
  topics: {} # such as {gun_control: my/gun_control.csv}
  features: [readability, sentiment, position, categories, previous_categories, dialogue_acts]
  vectors:
    word2vec: null # your pretrained files; null fits the vectors on forum text
    glove: null
    fitting:
      words: 6000000
      vocabulary: 10000
      dimensions: 100
      window: 5
      word2vec_epochs: 5
      glove_epochs: 15
  rankers:
    lexrank_threshold: 0.1
    tuned_thresholds: [0, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2]
    random_seeds: 5
  svm:
    regularisation: [0.003, 0.03, 0.3]
    inner_folds: 3
  networks:
    seeds: 3
    max_words: 40
    width: 32
    dropout: 0.3
    training: &training
      epochs: 8
      patience: 2
      batch_size: 64
      accumulation: 1
      learning_rate: 0.003
      encoder_learning_rate: 0.00002
      weight_decay: 0.01
      precision: fp32
  linking_encoder: &minilm
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    layers: null
    max_tokens: 256
    precision: auto # int8 on a CPU; fp32 gives exact vectors. docs/encoders.md has the rest.

derailment:
  # null is every pinned data set. A list may also name cga_wiki and cga_cmv, which are then downloaded.
  tests: null
  hierarchical:
    encoder: &roberta
      name: FacebookAI/roberta-base
      revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
      layers: 6 # of 12: halves the largest cost of a CPU run
      max_tokens: 128
      precision: auto
    trainable_layers: 0
    network: &network {width: 64, layers: 2, heads: 4, input_dropout: 0.2, dropout: 0.1}
    seeds: 10
    training: &head {<<: *training, epochs: 10, batch_size: 32, learning_rate: 0.0005}
  alpha: 0.5
  threads: {wiki_trees: 2000, iac: 400, comments: 16}
  pretraining: {<<: *head, epochs: 20, patience: 3, learning_rate: 0.002}
  checks: {tests: [cmv_ad_hominem], seeds: 2}
  sweep:
    tests: [wiki_validation, wiki_thinned, cga_wiki]
    alphas: [0, 0.25, 0.5, 0.75, 0.9]
  tuned:
    tests: [wiki_validation]
    layers: 1
    seeds: 1
    training: {<<: *head, epochs: 2, batch_size: 16, learning_rate: 0.0001, encoder_learning_rate: 0.00005, precision: auto}
  truncation:
    tests: [wiki_validation]
    max_tokens: 80
  concatenation:
    encoder: {<<: *minilm, layers: 4} # of 6: the top two keep the topic, and lose the tone
    trainable_layers: 0
    network: {<<: *network, layers: 0}
    seeds: 10
    training: *head
  craft:
    network: {vocabulary: 10000, max_tokens: 80, dimensions: 100, word2vec_epochs: 5, width: 32, dropout: 0.3}
    forum_words: 6000000
    pretraining: {<<: *training, epochs: 1, batch_size: 8, learning_rate: 0.001}
    seeds: 3
    training: {<<: *training, epochs: 8, batch_size: 32}
  baselines:
    regularisation: [0.01, 0.1, 1, 10]
    prompt_types: 6
    random_seeds: 5

agreement:
  abcd: null # the folder of the full ABCD corpus
  neutral_band: 1
  similarity: {dimensions: 100, threshold: 0.66}
  classifier: {regularisation: 0.3, min_pairs: 5}
  models:
    ngram: [lexical/ngram, lexical/opening]
    response: [lexical/ngram, lexical/opening, lexical/tag, categories, style]
    structure: [structure]
    accommodation: [accommodation]
    structure_accommodation: [structure, accommodation]
    all: &all [structure, lexical, style, categories, opinion, similarity, accommodation]
  selectable: *all
  sensitivity_models: [response, structure, structure_accommodation, all]
  curves:
    groups: *all
    shares: [0.05, 0.1, 0.25, 0.5, 1]
    seeds: 3
  random_seeds: 3

beyond: # docs/beyond.md explains the inputs
  encoder: {<<: *minilm, layers: 4, max_tokens: 96} # for each sentence of a text
  stacking: {inner_folds: 4, penalties: [0.3, 1.5, 6, 25, 100], min_rows: 3, combiner_penalty: 10}
  summarization:
    candidates:
      portable: [discourse, vectors, words, neighbours]
      linguistic: [discourse, vectors, words, neighbours, linguistic]
      deep: [discourse, vectors, words, neighbours, deep]
      across_corpora: [vectors, words, neighbours, deep, semantic, elsewhere]
      trees: [vectors, words, neighbours, deep, semantic, elsewhere, trees]
    recipes:
      discourse: [discourse]
      vectors: [discourse, vectors]
      words: [discourse, vectors, words, neighbours]
    guides: [argument_dialogues, gun_control, abortion, bc3]
    semantic_encoder: *minilm
    deep_encoder: *roberta
    forest: {trees: 200, min_leaf: 5, input_share: 0.33}
  derailment:
    candidates:
      portable: [tone, words, cues, vectors, replies]
      ensemble: [tone, words, cues, vectors, comments, joined, position]
      across_corpora: [tone, words, cues, vectors, comments, joined, position, elsewhere]
      with_agreement: [tone, words, cues, vectors, comments, joined, position, agreement]
      with_speakers: [tone, words, cues, vectors, comments, joined, position, speakers]
      with_replies: [tone, words, cues, vectors, comments, joined, position, replies]
      everything: [tone, words, cues, vectors, comments, joined, position, elsewhere, agreement]
      everything_and_speakers:
        [tone, words, cues, vectors, comments, joined, position, elsewhere, agreement, speakers]
    recipes:
      tone: [tone, replies]
      outcomes: [words, cues, vectors, replies]
      both: [tone, words, cues, vectors, replies]
    guides: [wiki_validation, wiki_thinned, cmv_validation]
    false_alarms: 0.1
  agreement:
    candidates:
      lexical: [words, opening, form]
      portable: [scoped, stance, form, vectors, first]
      in_thread: [scoped, stance, form, vectors, first, pair, thread, speakers]
      across_corpora: [scoped, stance, form, vectors, first, pair, elsewhere]
      entailment: [scoped, stance, form, vectors, first, pair, thread, speakers, entailment]
      everything: [scoped, stance, form, vectors, first, pair, thread, speakers, entailment, elsewhere]
    recipes:
      words: [scoped, stance, form]
      response: [scoped, stance, form, vectors, first]
      pair: [scoped, stance, form, vectors, first, pair]
    guides: [iac_spans, awtp]
    entailment:
      encoder:
        name: cross-encoder/nli-MiniLM2-L6-H768
        revision: b95119ce93d3e065de6214e38cd4a97b0f2f2c6d
        layers: 4 # of 6: the top two serve entailment alone
        max_tokens: 50
        precision: auto
      quote_tokens: 22
      width: 64
      dropout: 0.3
      training: {<<: *training, epochs: 4, patience: 1, batch_size: 32, learning_rate: 0.0005, weight_decay: 0.1}
      datasets: [iac_spans]
    softness: 1
    outright: 4
    scarce: 0.1
    correction: 0.5

scales:
  cpu: {}

  sample:
    splits: {folds: 3}
    evaluation: {draws: 200}
    seed_factors: &plain {hierarchical_multi: 1, hierarchical_full: 1}
    summarization:
      vectors:
        fitting: {dimensions: 16, word2vec_epochs: 2, glove_epochs: 5}
      svm: {regularisation: [0.03, 0.3], inner_folds: 2}
      networks:
        seeds: 2
        width: 8
        training: &brief {epochs: 2, learning_rate: 0.01}
      linking_encoder: &tiny
        {name: results/shared/sample_encoder, revision: null, layers: null, max_tokens: 48}
    derailment:
      hierarchical: &small
        encoder: *tiny
        network: {width: 16}
        seeds: 2
        training: *brief
      pretraining: *brief
      sweep: {tests: [wiki_validation], alphas: [0, 0.5, 0.9]}
      truncation: {max_tokens: 12}
      concatenation: *small
      craft:
        network: {dimensions: 16, word2vec_epochs: 2, width: 8}
        pretraining: *brief
        seeds: 1
        training: *brief
    agreement:
      similarity: {dimensions: 16}
      curves: {shares: [0.1, 0.5, 1], seeds: 2}
    beyond:
      encoder: *tiny
      stacking: {inner_folds: 2, penalties: [1, 10]}
      summarization: {semantic_encoder: *tiny, deep_encoder: *tiny, forest: {trees: 10}}
      agreement:
        entailment: {encoder: *tiny, width: 8, training: *brief}
        scarce: 0.3

  paper:
    seed_factors: *plain
    summarization:
      networks: {seeds: 5}
    derailment:
      tests: [cga_wiki, cga_cmv]
      hierarchical:
        encoder: {layers: null, max_tokens: 256}
        trainable_layers: 12
        network: {width: 256}
        seeds: 5
        # Two conversations pass at a time, in bf16 where the card has it, to fit 16 GiB.
        training: &tuning {epochs: 4, batch_size: 16, accumulation: 8, learning_rate: 0.0001, precision: auto}
      pretraining: {<<: *tuning, epochs: 2}
      tuned: {tests: []}
      truncation: {tests: [cga_wiki, cga_cmv]}
      concatenation:
        encoder: {<<: *roberta, layers: null, max_tokens: 512}
        trainable_layers: 12
        seeds: 5
        training: {<<: *tuning, accumulation: 2}
      craft:
        network: {vocabulary: 20000, width: 256}
        pretraining: {epochs: 10, learning_rate: 0.001}
        seeds: 5
        training: {epochs: 15, learning_rate: 0.0005}
    beyond:
      derailment: {guides: [cga_wiki, cga_cmv]}
