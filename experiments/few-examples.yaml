# The few-example methods on whole test sets, with the defaults that few-examples-dev.yaml chose.
name: few-examples
quotes: false
training: {freeze: true}

datasets:
  conll2003-5shot: {accept_terms: true, encoder: bert-base-uncased}
  conll2003: {accept_terms: true, encoder: bert-base-uncased}
  ncbi-disease: {encoder: bert-base-uncased}
  banking77-5shot: {encoder: all-mpnet-base-v2}

studies:
  published-splits:
    description: The ten published samples of 20 sentences, with no other text.
    <<: &published
      datasets: [conll2003-5shot]
      baselines: [word-vectors]
      heads: [two-stage]
      partitions: 10

  self-training:
    description: The same samples, with 300 more sentences whose labels are not read.
    <<: *published
    unlabelled: 300

  curves:
    description: Random samples.
    datasets: [conll2003, ncbi-disease]
    baselines: [word-vectors]
    heads: [two-stage]
    sizes: [20, 50, 100]
    partitions: 5

  larger:
    description: One sample of 500 sentences, to set beside few-examples-fine-tuned.yaml.
    datasets: [conll2003, ncbi-disease]
    baselines: [word-vectors]
    heads: [two-stage]
    sizes: [500]
    partitions: 1

  intents:
    description: Five examples an intent, and nothing is rejected.
    datasets: [banking77-5shot]
    baselines: [text-vectors]
    heads: [prototypes, softmax]
    partitions: 1
