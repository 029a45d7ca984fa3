# The small encoder, fine-tuned on samples that the frozen few-example methods also learn from.
name: few-examples-fine-tuned
encoder: all-MiniLM-L6-v2

datasets:
  conll2003: {accept_terms: true}
  ncbi-disease: {}
  semeval2010-task8: {}

studies:
  entities:
    description: The sample of 500 sentences in few-examples.yaml.
    datasets: [conll2003, ncbi-disease]
    baselines: [tagger]
    heads: [crf]
    sizes: [500]
    partitions: 1

  relations:
    description: The samples of 200 relations in few-examples-dev.yaml.
    datasets: [semeval2010-task8]
    baselines: [entity-marker]
    heads: [softmax]
    sizes: [200]
    partitions: 2
    test_size: 300
    evaluate_on: dev
