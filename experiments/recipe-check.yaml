# Does the tuned recipe work? Real corpora, scored on dev data only.
name: recipe-check

datasets:
  conll2003: {accept_terms: true}  # research use only: see `outclass list`
  ncbi-disease: {}
  semeval2010-task8: {}
  mams-acsa: {}

studies:
  tagging:
    training: {precision: bfloat16}
    datasets: [conll2003]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc]
    sizes: [50]
    partitions: 3
    evaluate_on: dev
    test_size: 1000

  relations:
    datasets: [semeval2010-task8]
    baselines: [entity-marker]
    heads: [softmax, coolu]
    sizes: [2000]
    partitions: 3
    evaluate_on: dev

  aspects:
    training: {precision: bfloat16}
    datasets: [mams-acsa]
    baselines: [classifier]
    heads: [softmax]
    sizes: [500]
    partitions: 1
    evaluate_on: dev

  diseases:
    training: {precision: bfloat16}
    datasets: [ncbi-disease]
    baselines: [tagger]
    heads: [ova-bce, ova-auc, ova-auc-maml, comauc]
    sizes: [100]
    partitions: 1
    evaluate_on: dev

  published:
    training: {precision: bfloat16}
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    heads: [softmax, ova-auc]
    recipe: published
    sizes: [20]
    partitions: 1
    evaluate_on: dev
    test_size: 700

  baselines:
    training: {precision: bfloat16}
    datasets: [conll2003, semeval2010-task8, mams-acsa]
    baselines: [spanner, boundary-smoothing, a-gcn, tamm, ac-mimlln, scapt]
    heads: [softmax]
    sizes: [1000]
    partitions: 1
    evaluate_on: dev
    test_size: 1000
