name: focal
plugins: [focal.py]

datasets:
  sample-ner: {}  # a demonstration corpus; for a paper, take real ones from `outclass list`

studies:
  losses:
    datasets: [sample-ner]
    baselines: [tagger]
    heads: [softmax, focal]
    reference: softmax
    sizes: [20]
    partitions: 3
    training: {epochs: 10}
    tuning:
      trials: 2
      dev_size: 30
      spaces:
        focal: {gamma: [1, 2], training: {lr_scale: [0.5, 2]}}
