# All six transformations from real TextFlint, on the sample corpora: a demonstration, not evidence.
# The first run builds TextFlint's own environment, of about 1.4 GB.
name: sample-textflint
training: {precision: bfloat16, batch_size: 8, head_lr: 1e-2}

datasets:
  sample-ner: {}
  sample-relations: {}

studies:
  entities:
    datasets: [sample-ner]
    baselines: [tagger]
    heads: [softmax, coolu]
    sizes: [45]
    partitions: 3
    training: {epochs: 6, lr: 3e-4}
    robustness: {engine: textflint}

  relations:
    datasets: [sample-relations]
    baselines: [entity-marker]
    heads: [softmax, coolu]
    sizes: [120]
    partitions: 2
    training: {epochs: 4, lr: 2e-4}
    robustness: {engine: textflint}
