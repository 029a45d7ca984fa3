# Both papers' heads on a frozen encoder, where runs are cheap enough for 30 samples of every open corpus.
# It has the tuned recipe, as the papers' learning rates are too low for a last layer that learns alone.
name: frozen
test_size: 1000
training: {freeze: true}

datasets:
  ncbi-disease: {}
  wnut17: {}
  crossner-science: {}
  semeval2010-task8: {}
  mams-acsa: {}
  mams-atsa: {}
  clinc150: {}
  banking77: {}

studies:
  entities:
    description: A hundred sentences, under both decoders.
    datasets: [ncbi-disease, wnut17, crossner-science]
    baselines: [word-vectors]
    heads: [softmax, crf, ova-bce, ova-auc, ova-auc-maml, coolu]
    decoder: [greedy, valid]
    sizes: [100]
    partitions: 30
    claims: [ova-auc, coolu]

  examples:
    description: Five hundred sentences with relations, aspects or intents.
    datasets: [semeval2010-task8, mams-acsa, mams-atsa, clinc150, banking77]
    heads: &heads [softmax, ova-auc, coolu, oecc, adb]
    claims: coolu
    <<: &texts {baselines: [text-vectors], sizes: [500], partitions: 30}

  hidden-relations:
    description: Two relations are hidden from training, and are Other in the test.
    datasets: [semeval2010-task8]
    heads: *heads
    hide: [Message-Topic, Product-Producer]
    <<: *texts

  picture:
    description: The boundaries of models whose last layer has two dimensions.
    datasets: [mams-atsa]
    heads: [{name: softmax, dimension: 2}, {name: coolu, dimension: 2}]
    partitions: 1
    <<: *texts
