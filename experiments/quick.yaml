# A first result on a real corpus, within ten minutes on two cores. NCBI disease is in the public domain.
# These runs are also the first of cpu-low-resource.yaml, which will not train them again.
name: quick

datasets:
  ncbi-disease: {}

studies:
  diseases:
    description: Does AUC training find more diseases than cross-entropy or a CRF, given 20 sentences?
    datasets: [ncbi-disease]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc]
    compare: [[ova-auc, crf]]
    sizes: [20]
    partitions: 5
    claims: ova-auc
