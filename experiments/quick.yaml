# A first result on a real corpus, in about ten minutes on two cores. NCBI disease is in the public domain.
name: quick
test_size: 500

datasets:
  ncbi-disease: {}

studies:
  diseases:
    description: Does AUC training find more diseases than cross-entropy or a CRF, given a few sentences?
    datasets: [ncbi-disease]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc]
    compare: [[ova-auc, crf]]
    sizes: [20, 50]
    partitions: 4
    claims: ova-auc
