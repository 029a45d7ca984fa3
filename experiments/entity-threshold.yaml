# Whether the threshold of two-stage should be higher for a large sample, on dev data.
name: entity-threshold
test_size: 1000
quotes: false
encoder: bert-base-uncased
training: {freeze: true}

datasets:
  conll2003: {accept_terms: true}
  ncbi-disease: {}
  s800: {accept_terms: true}
  wnut17: {}

studies:
  thresholds:
    description: The default threshold of 0.22, beside a higher one.
    datasets: [conll2003, ncbi-disease, s800, wnut17]
    baselines: [word-vectors]
    heads: [two-stage, {name: two-stage, threshold: 0.4}]
    sizes: [500]
    partitions: 3
    evaluate_on: dev
