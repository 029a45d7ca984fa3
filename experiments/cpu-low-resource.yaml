# The one-vs-all AUC paper's claims, within three hours on two cores. docs/results.md has the outcome.
name: cpu-low-resource

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows
  ncbi-disease: {}

studies:
  curves:
    description: The paper's Table 2 with a small encoder.
    datasets: [conll2003, ncbi-disease]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc]
    compare: [[ova-auc, crf]]
    sizes: [20, 50, 100]
    <<: &shared {partitions: 5, test_size: 1000, claims: ova-auc}

  one-vs-all:
    description: The other one-vs-all heads, and an ensemble of three.
    datasets: [conll2003]
    baselines: [tagger]
    heads: [softmax, ova-bce, {name: ova-auc, ensemble: 3}, ova-auc-maml, comauc]
    compare: [[ova-auc-maml, ova-auc]]
    sizes: [20]
    <<: *shared

  bilstm-crf:
    description: The paper's other rival.
    datasets: [conll2003]
    baselines: [tagger, bilstm-tagger]
    heads: [{name: crf, baselines: [bilstm-tagger]}, {name: ova-auc, baselines: [tagger]}]
    compare:
      - [{head: ova-auc, baseline: tagger}, {head: crf, baseline: bilstm-tagger}]
    sizes: [20]
    <<: *shared

  imbalance:
    description: Training samples in which 2% of the words are entities, beside ordinary ones.
    datasets: [conll2003]
    baselines: [tagger]
    heads: [softmax, ova-auc]
    sizes: [50]
    entity_share: [0.02, null]
    <<: *shared

  papers-cell:
    description: The paper's encoder and the whole test set, with the tuned recipe. No verdict uses it.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    heads: [softmax, ova-auc]
    sizes: [20]
    partitions: 5
