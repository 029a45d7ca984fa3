# What each part of the few-example methods is worth, on dev data. The defaults follow from this.
name: few-examples-dev
test_size: 500
quotes: false
training: {freeze: true}

datasets:
  conll2003-5shot: {accept_terms: true, encoder: bert-base-uncased}
  ncbi-disease: {encoder: bert-base-uncased}
  clinc150-5shot: {encoder: all-mpnet-base-v2}
  banking77-5shot: {encoder: all-mpnet-base-v2}
  semeval2010-task8: {}
  mams-atsa: {}

studies:
  entity-head:
    description: The parts of two-stage, beside one-stage heads on the same vectors.
    <<: &entities
      datasets: [conll2003-5shot, ncbi-disease]
      baselines: [word-vectors]
      heads: [two-stage]
      sizes: [20, 100]
      partitions: 4
      evaluate_on: dev
    heads:
      - two-stage
      - {name: two-stage, neighbours: false}
      - {name: two-stage, landmarks: 0}
      - softmax
    decoder: valid
    reference: two-stage

  entity-vectors:
    description: Without word shape, and with the last layer in place of the middle ones.
    <<: *entities
    sizes: [20]
    baselines:
      - word-vectors
      - {name: word-vectors, shape: false}
      - {name: word-vectors, lowest_layer: 1, highest_layer: 1}

  entity-encoders:
    <<: *entities
    sizes: [20]
    encoder: [bert-base-uncased, all-MiniLM-L6-v2]

  entity-self-training:
    <<: *entities
    sizes: [20]
    unlabelled: 300

  text-head:
    description: The parts of prototypes. A large shrinkage leaves out the whitening.
    <<: &texts
      datasets: [clinc150-5shot, banking77-5shot]
      baselines: [text-vectors]
      heads: [prototypes]
      partitions: 1
      test_size: 1000
      evaluate_on: dev
    heads:
      - prototypes
      - {name: prototypes, names: false}
      - {name: prototypes, kernel_share: 0}
      - {name: prototypes, shrinkage: 10000}
      - softmax
    reference: prototypes

  text-vectors:
    description: With the last layer alone.
    <<: *texts
    baselines: [text-vectors, {name: text-vectors, lowest_layer: 1}]

  text-encoders:
    <<: *texts
    encoder: [all-mpnet-base-v2, all-MiniLM-L6-v2]

  text-self-training:
    <<: *texts
    unlabelled: 1000

  spans:
    description: Relations and aspects on frozen vectors.
    datasets: [semeval2010-task8, mams-atsa]
    encoder: bert-base-uncased
    baselines: [text-vectors]
    heads: [softmax, {name: prototypes, rejects: false}]
    sizes: [200]
    partitions: 2
    test_size: 300
    evaluate_on: dev
