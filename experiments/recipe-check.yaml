# Does the tuned recipe work? Real corpora, scored on dev data only. docs/methods.md has the figures.
name: recipe-check
training: {precision: bfloat16}

datasets:
  conll2003: {accept_terms: true}  # research use only: see `outclass list`
  semeval2010-task8: {}
  mams-acsa: {}

studies:
  tagging:
    datasets: [conll2003]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc]
    sizes: [50]
    partitions: 3
    evaluate_on: dev
    test_size: 1000

  aspects:
    datasets: [mams-acsa]
    baselines: [classifier]
    heads: [softmax]
    sizes: [500]
    partitions: 1
    evaluate_on: dev
