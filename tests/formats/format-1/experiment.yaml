name: kept
encoder: ./encoder
datasets:
  tiny: {train: data.conll, test: data.conll}
studies:
  main:
    datasets: [tiny]
    baselines: [tagger]
    heads: [{name: coolu, dimension: 3, held_out: 0, ridge: 30, pretraining: 0.7, joint_rate: 0.25}]
    partitions: 1
    keep_weights: true
    training: {epochs: 60, lr: 1e-2, head_lr: 1e-2}
