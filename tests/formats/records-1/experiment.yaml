name: kept
encoder: ../format-1-grid/encoder
training: {epochs: 12, lr: 1e-2, head_lr: 1e-2}
datasets:
  tiny:
    train: ../format-1-grid/train.conll
    dev: ../format-1-grid/dev.conll
    test: ../format-1-grid/test.conll
studies:
  main:
    datasets: [tiny]
    baselines: [tagger]
    heads: [softmax, ova-auc, {name: crf, training: {lr: 1e30}}]
    sizes: [16]
    partitions: 2
    claims: ova-auc
    robustness: {transformations: [distractor]}
