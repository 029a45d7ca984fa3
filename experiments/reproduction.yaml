# Every run behind our verdicts on the two papers, in the order in which they are made.
# A study is committed before its runs, so that no result decides what is reported.
name: reproduction
training: {precision: bfloat16}  # where the processor has it; each record states what was used

datasets:
  # Running this file accepts the terms of conll2003 and s800, which `outclass list` shows.
  conll2003: {accept_terms: true}
  s800: {accept_terms: true}
  ncbi-disease: {}
  semeval2010-corenlp: {}
  mams-acsa: {}

studies:
  # Part 1: the AUC paper at its smallest size.
  auc-20:
    description: >-
      The AUC paper's Table 2 at 20 sentences. The paper names no schedule for its learning rate,
      so softmax runs under a constant and a linear one. Tuned softmax is what a user would run.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    recipe: published
    heads:
      - {name: softmax, recipe: [published, tuned]}
      - {name: softmax, training: {schedule: linear}}
      - ova-auc
      - ova-auc-maml
    compare:
      - [{head: ova-auc, recipe: published}, {head: softmax, recipe: tuned}]
      - [{head: ova-auc}, {head: softmax, variant: schedule=linear}]
      - [ova-auc-maml, ova-auc]
    decoder: [greedy, valid]
    sizes: [20]
    partitions: 10
    claims: ova-auc

  auc-20-epochs:
    description: >-
      One sample, trained to the epoch that does best on 200 dev sentences. The dev score after each epoch
      is in epochs.csv, and shows how far softmax has learnt when the paper's 100 updates end.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    recipe: published
    training: {select_on_dev: true, dev_size: 200}
    heads: &both-readings
      - softmax
      - {name: softmax, training: {schedule: linear}}
      - ova-auc
    sizes: [20]
    partitions: 1

  # Part 2: closed boundaries on SemEval. What the paper leaves open is settled first, on dev data
  # and with the small encoder, in eight trials for each head.
  semeval-softmax-trials:
    description: >-
      Eight rates for the layers above the encoder, of which the first is the encoder's own. Both
      heads then use the best.
    <<: &semeval
      datasets: [semeval2010-corenlp]
      baselines: [a-gcn]
      recipe: published
    heads:
      - name: softmax
        training: {head_lr: [3.0e-5, 6.0e-5, 1.0e-4, 2.0e-4, 4.0e-4, 8.0e-4, 1.6e-3, 3.2e-3]}
    partitions: 1
    evaluate_on: dev

  semeval-coolu-trials:
    description: >-
      Eight settings of the last layer's dimension, the rate of the mixtures and thresholds, and the
      length of pre-training. As in the paper, coverage is the baseline's dev score.
    <<: *semeval
    heads:
      - name: coolu
        dimension: [10, 32]
        mixture_lr: [1.0e-3, 2.0e-2]
        pretraining: [0.3, 0.8]
        coverage: {score_in: semeval-softmax-trials}
        settings_from: semeval-softmax-trials
    partitions: 1
    evaluate_on: dev

  semeval-baseline:
    description: The dev score of the next study's softmax runs, from which coolu takes its coverage.
    <<: *semeval
    encoder: google-bert/bert-base-uncased
    heads: [{name: softmax, settings_from: semeval-softmax-trials}]
    partitions: 1
    evaluate_on: dev

  coolu-semeval:
    description: >-
      The closed-boundary paper's Tables 2, 4 and 6 for A-GCN, with its authors' parses. Each head's
      open settings were chosen on dev data. Closed boundaries pre-train on top of the ten epochs.
    <<: *semeval
    encoder: google-bert/bert-base-uncased
    heads:
      - {name: softmax, settings_from: semeval-softmax-trials}
      - {name: coolu, settings_from: semeval-coolu-trials, coverage: {score_in: semeval-baseline}}
      - {name: expected-f1, settings_from: semeval-softmax-trials}
    compare: [[coolu, expected-f1]]
    partitions: 1
    seeds: 10  # The paper has three, which are too few to show a gain of less than a point.
    robustness: textflint
    claims: coolu

  # Part 3: the AUC paper at 50 and 100 sentences, and its other claims about small samples.
  auc-50-100:
    description: The AUC paper's Table 2 at 50 and 100 sentences, with both readings of softmax.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    recipe: published
    heads:
      - softmax
      - {name: softmax, training: {schedule: linear}}
      - ova-auc
      - ova-auc-maml
    compare:
      - [{head: ova-auc}, {head: softmax, variant: schedule=linear}]
      - [ova-auc-maml, ova-auc]
    decoder: [greedy, valid]
    sizes: [50, 100]
    partitions: 10
    claims: ova-auc

  auc-confusion:
    description: The runs behind the AUC paper's Table 3, which compares AUC training with binary cross-entropy.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    recipe: published
    heads: [ova-bce, ova-auc]
    sizes: [100]
    partitions: 10
    claims: ova-auc

  auc-crf:
    description: The AUC paper's Table 2 and Figure 2 for its two rivals with a CRF.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger, bilstm-tagger]
    recipe: published
    heads: [crf, {name: ova-auc, baselines: [tagger]}]
    compare: [[{head: ova-auc, baseline: tagger}, {head: crf, baseline: bilstm-tagger}]]
    sizes: [20, 50, 100]
    partitions: 10
    claims: ova-auc

  auc-imbalance:
    description: The AUC paper's Figure 3, on 100 sentences in which few words belong to entities.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    recipe: published
    heads: *both-readings
    compare: [[{head: ova-auc}, {head: softmax, variant: schedule=linear}]]
    sizes: [100]
    entity_share: [0.01, 0.02]
    partitions: 10
    claims: ova-auc

  # Part 4: closed boundaries on CoNLL-2003, with the small encoder.
  spanner-trials:
    description: The rate and the epochs, chosen for softmax on dev data. Both heads then use them.
    <<: &spanner
      datasets: [conll2003]
      baselines: [spanner]
      recipe: published
      partitions: 1
    heads: [{name: softmax, training: {lr: [5.0e-5, 1.5e-4], epochs: [5, 10]}}]
    evaluate_on: dev

  coolu-spanner:
    description: >-
      The closed-boundary paper's Tables 2, 3 and 4, and its Figure 3, for SpanNER. The rate and the
      epochs were chosen for softmax, whose dev score also sets the coverage. Nothing else is tuned.
    <<: *spanner
    heads:
      - {name: softmax, settings_from: spanner-trials}
      - {name: coolu, settings_from: spanner-trials, coverage: {score_in: spanner-trials}}
    seeds: 3
    robustness: textflint
    claims: coolu

  # A test of one explanation, declared after part 3 had fallen short of the paper at 100 sentences.
  # LibAUC's PESG pulls every weight towards noise at each step, which the paper does not mention.
  auc-pull-200:
    description: AUC training with and without PESG's pull, at 200 sentences with the small encoder.
    <<: &pull
      datasets: [conll2003]
      baselines: [tagger]
      recipe: published
      heads: [ova-auc, {name: ova-auc, proximal: 0}]
      compare: [[{variant: proximal=0}, {variant: ""}]]
      partitions: 3
    sizes: [200]

  # Part 5: the closed-boundary paper's other four baselines, with the small encoder.
  coolu-tamm:
    description: The closed-boundary paper's Table 2 for TaMM, with nothing tuned.
    <<: &table-2
      recipe: published
      heads: [softmax, coolu]
      partitions: 1
      seeds: 3
      claims: coolu
    datasets: [semeval2010-corenlp]
    baselines: [tamm]

  coolu-aspects:
    description: The closed-boundary paper's Table 2 for AC-MIMLLN and SCAPT, with nothing tuned.
    <<: *table-2
    datasets: [mams-acsa]
    baselines: [ac-mimlln, scapt]

  # Part 6: the AUC paper's learning curves, with the small encoder. Single models come first.
  auc-curve:
    description: The AUC paper's Figures 2 and 4, to 500 sentences.
    <<: &curve
      datasets: [conll2003, ncbi-disease, s800]
      baselines: [tagger]
      recipe: published
      heads: [softmax, ova-auc]
      sizes: [20, 50, 100, 200, 300, 400, 500]
      partitions: 3
      claims: ova-auc

  # More tests of AUC training's gap, with the paper's encoder. Each run takes a core some hours.
  auc-pull-100:
    description: AUC training with and without PESG's pull, at 100 sentences with the paper's encoder.
    <<: *pull
    encoder: google-bert/bert-base-cased
    sizes: [100]
    partitions: 10

  auc-gap-100:
    description: >-
      Three more explanations of AUC training's gap at 100 sentences: that the paper kept its best epoch
      on dev data, or that our training needs more steps, or larger ones. No verdict uses these settings.
    <<: *pull
    encoder: google-bert/bert-base-cased
    heads:
      - ova-auc
      - {name: ova-auc, training: {select_on_dev: true, dev_size: 500}}
      - {name: ova-auc, training: {epochs: 300}}
      - {name: ova-auc, training: {lr: 0.3}}
    compare:
      - [{variant: "select_on_dev=true, dev_size=500"}, {variant: ""}]
      - [{variant: epochs=300}, {variant: ""}]
      - [{variant: lr=0.3}, {variant: ""}]
    sizes: [100]
    partitions: 10

  auc-activation-200:
    description: >-
      AUC training with a softmax over the tags in place of a sigmoid for each, at 200 sentences with the
      small encoder. We chose this change from five that we tried on dev data. No verdict uses it.
    <<: &activation
      <<: *pull
      heads: [ova-auc, {name: ova-auc, activation: softmax}]
      compare: [[{variant: activation=softmax}, {variant: ""}]]
    sizes: [200]

  auc-activation-100:
    description: The softmax of auc-activation-200, at 100 sentences with the paper's encoder.
    <<: *activation
    encoder: google-bert/bert-base-cased
    sizes: [100]
    partitions: 5

  # The rest of part 6.
  auc-ensembles:
    description: >-
      The curves of auc-curve for ensembles of five models. From 300 sentences on, an ensemble takes
      a CPU core about four hours.
    <<: *curve
    ensemble: 5

  # The rest of part 5 comes last, as its runs are the longest.
  coolu-smoothing:
    description: >-
      The closed-boundary paper's Table 2 for boundary smoothing, with nothing tuned. A run takes a
      CPU core eight or nine hours.
    <<: *table-2
    datasets: [conll2003]
    baselines: [boundary-smoothing]
