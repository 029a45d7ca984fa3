# The paper's claims, each with the one contrast that tests it. Its figures are in ova-auc.csv.
title: One-vs-all AUC maximisation
citation: >-
  Nguyen, Tan, Du, Buntine, Beare and Chen, Low-Resource Named Entity Recognition: Can One-vs-All
  AUC Maximization Help? (ICDM 2023)
url: https://arxiv.org/abs/2311.04918
proposal: >-
  The paper on one-vs-all AUC maximisation finds named entities with one classifier for each label,
  trained to rank that label's words above all others. Its score is F1.
terms:
  softmax: the usual training, with cross-entropy
  crf: a conditional random field, which scores a sentence's tags together
  ova-bce: one classifier for each label, trained with binary cross-entropy
  ova-auc: the paper's AUC training
  ova-auc-maml: its second algorithm, in which each step uses a random subset of the labels
runs: 10
primary: auc-beats-softmax
left_open: [schedule]
ambiguity: >-
  The paper names no schedule for the learning rate of cross-entropy, so we read it in two ways. We
  added the second after our cross-entropy had scored far above the paper's own under the first. AUC training is the same in both.
readings:
  "": a constant learning rate
  schedule=linear: a learning rate that falls linearly
inferences:
  schedule=linear: >-
    the paper's cross-entropy probably had a falling learning rate, as transformers' Trainer has by
    default, and had learnt little when its updates ended. The paper does not say, and we have not
    seen its code.
probes:
  proximal=0.0: >-
    Our optimiser, PESG, follows the library LibAUC in regularising the weights by a pull towards
    small random values, which the paper does not mention. Without that pull
  select_on_dev=true, dev_size=500: If the best epoch on 500 dev sentences is kept in place of the last
  epochs=300: With three times the paper's epochs
  lr=0.3: With three times the paper's learning rate
  activation=softmax: With the same AUC loss, but one softmax over the tags in place of a sigmoid for each
caveat: >-
  With the paper's settings, our AUC training falls well short of the paper's own scores from 100
  sentences on, and sooner with a small encoder, so results that rest on such samples may reflect
  our implementation and not the method. The paper names no activation. Our verdicts use a sigmoid
  for each tag, as its binary classifiers imply. A softmax was the best of five changes that we
  tried afterwards on dev data.
grid: experiments/ova-auc-paper.yaml
needs: {grid: a GPU, ontonotes5: the licensed OntoNotes 5 corpus}
items:
  Theorem 1: An ensemble's AUC
  Figure 2: Learning curves
  Table 2: F1 by corpus and number of training sentences
  Figure 3: F1 when entities are rare
  Table 3: The share of words for which no classifier, or several, say yes
tested_on:
  dataset: [ontonotes5, conll2003, ncbi-disease, s800]
  baseline: [tagger]
  size: [20, 50, 100, 200, 300, 400, 500]
variants:
  ensemble=5: {ensemble: 5}

claims:
  auc-beats-softmax:
    statement: AUC training beats cross-entropy with 20 to 100 training sentences
    source: Table 2
    where: &few {sentences: [20, 100]}
    candidate: {head: ova-auc}
    reference: {head: softmax}
    tested_on: &few-sizes {size: [20, 50, 100]}

  auc-beats-crf:
    statement: AUC training beats a CRF with 20 to 100 training sentences
    source: Table 2
    where: *few
    candidate: {head: ova-auc}
    reference: {head: crf}
    doubt: >-
      Our copy of the paper gives the CRF a score of zero throughout, which may be a fault of the
      copy, so do not rely on the size of the published gain.
    tested_on: *few-sizes

  auc-beats-bilstm-crf:
    statement: AUC training beats a BiLSTM-CRF with 20 to 100 training sentences
    source: Figure 2
    where: *few
    candidate: {head: ova-auc, baseline: tagger}
    reference: {head: crf, baseline: bilstm-tagger}
    tested_on: *few-sizes

  auc-gain-shrinks:
    statement: AUC training gains more over cross-entropy with 20 to 100 training sentences than with 200 or more
    source: Table 2
    where: *few
    beyond: {sentences: [200, .inf]}
    caveat: >-
      This is no evidence for the paper if AUC training falls behind on the larger samples, as ours
      does with the paper's settings. In the paper, it stays ahead.
    candidate: {head: ova-auc}
    reference: {head: softmax}

  auc-under-imbalance:
    statement: AUC training beats cross-entropy when at most 2% of the training words belong to entities
    source: Figure 3
    where: {entity_share: [0, 0.02]}
    candidate: {head: ova-auc}
    reference: {head: softmax}
    tested_on: {size: [50, 100, 200, 500]}

  subsets-match-groups:
    statement: AUC training scores about the same when each step uses a random subset of the labels
    source: Table 2
    candidate: {head: ova-auc-maml}
    reference: {head: ova-auc}
    expects: same
    # A tenth of the 14.75 points that Table 2 gives AUC training over cross-entropy, on average.
    margin_points: 1.475
    caveat: The paper does not say how many labels a subset has, and we take half of them.

  ensembles-raise-f1:
    statement: An ensemble has a higher F1 than a single model
    source: Table 2
    candidate: {ensemble: [2, .inf]}
    reference: {ensemble: null}
    tested_on: {ensemble: [5]}

  ensembles-raise-auc:
    statement: An ensemble has a higher AUC than a single model, on average over the labels
    source: Theorem 1
    measure: auc
    candidate: {ensemble: [2, .inf]}
    reference: {ensemble: null}
    tested_on: {ensemble: [5]}

  confusion-shrinks:
    statement: AUC training leaves fewer words with no clear label than binary cross-entropy does
    source: Table 3
    measure: confusion
    caveat: >-
      Our AUC training falls well short of the paper's from 100 sentences on, so this result may
      reflect our implementation.
    doubt: >-
      The paper's binary cross-entropy leaves every word with no clear label, and its best guess is
      right for only 19% of them, so do not rely on the size of the published difference.
    candidate: {head: ova-auc}
    reference: {head: ova-bce}
    expects: lower
    tested_on: {dataset: [conll2003], size: [100]}
