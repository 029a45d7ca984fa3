# A new loss beside softmax and another tool. docs/tutorials.md goes through it.
name: paper
plugins: [focal.py]

datasets:
  sample-ner: {}  # This corpus is a demonstration. For a paper, take real ones from `outclass list`.

studies:
  losses:
    datasets: [sample-ner]
    baselines: [tagger]
    heads: [softmax, focal]
    external: [{name: sklearn, predictions: predictions}]
    compare: [[focal, sklearn]]
    shots: [5, 15]
    partitions: 5
    decoder: valid
    training: {epochs: 10}
    tuning:
      trials: 2
      dev_size: 30
      spaces:
        focal: {gamma: [1, 2], training: {lr_scale: [0.5, 2]}}

report:
  names: {softmax: Cross-entropy, focal: Focal loss, sklearn: Logistic regression}
