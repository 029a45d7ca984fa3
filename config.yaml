# The default run: small corpora that ship with outclass, and a few minutes on two cores.
# They are model-written and model-labelled, so the scores are a demonstration, not evidence.
name: sample
encoder: sentence-transformers/all-MiniLM-L6-v2
training: {precision: bfloat16}  # on processors that have it; others use float32

datasets:
  sample-ner: {}
  sample-relations: {}
  sample-aspects: {}

studies:
  entities:
    description: How each head improves as entity tagging gets more sentences.
    datasets: [sample-ner]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc, coolu]
    reference: softmax
    sizes: [20, 45]
    partitions: 3
    robustness: {engine: builtin, transformations: [typos]}
    training: {epochs: 8, batch_size: 8, lr: 3e-4, head_lr: 1e-2}

  relations:
    description: Open against closed boundaries, where Other covers many relations.
    datasets: [sample-relations]
    baselines: [entity-marker]
    heads: [softmax, coolu]
    sizes: [120]
    partitions: 2
    training: {epochs: 5, batch_size: 8, lr: 2e-4, head_lr: 1e-2}

  aspects:
    description: The same for sentiment, where neutral is the Universum.
    datasets: [sample-aspects]
    baselines: [classifier]
    heads: [softmax, coolu]
    sizes: [120]
    partitions: 2
    training: {epochs: 6, batch_size: 8, lr: 2e-4, head_lr: 1e-2}
