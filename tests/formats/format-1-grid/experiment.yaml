name: kept
encoder: ./encoder
plugins: [focal.py, mean_tagger.py]
test: bootstrap
training: {epochs: 12, lr: 1e-2, head_lr: 1e-2}
datasets:
  tiny: {train: train.conll, dev: dev.conll, test: test.conll}
studies:
  derived:
    datasets: [tiny]
    baselines: [tagger]
    heads: [softmax, expected-f1, {name: ova-auc, ensemble: 2}]
    sizes: [16]
    partitions: 2
    claims: [ova-auc, coolu]
    robustness: {transformations: [distractor]}
    external: [{name: other-tool, predictions: other-tool.conll}]
  swept:
    datasets: [tiny]
    baselines: [tagger]
    heads: [{name: softmax, dimension: [3, 7]}]
    sizes: [8, 16]
    partitions: 1
  tuned:
    datasets: [tiny]
    baselines: [mean-tagger]
    heads: [focal]
    sizes: [16]
    partitions: 1
    tuning: {trials: 2, dev_size: 6}
