# The paper's claims, each with the one contrast that tests it. Its figures are in coolu.csv.
title: Closed boundary learning
citation: >-
  Zhou, Feng and Mao, Closed Boundary Learning for Classification Tasks with the Universum Class
  (Findings of EMNLP 2023)
url: https://aclanthology.org/2023.findings-emnlp.1038/
proposal: >-
  The paper on closed boundary learning encloses the examples of each label in a boundary, and calls
  whatever lies outside them all “other”, or the Universum.
terms:
  softmax: the usual training, with cross-entropy and “other” as one more label
  coolu: the paper's closed boundaries
  oecc: outlier exposure, which teaches a classifier to be unsure about “other”
  expected-f1: a softmax model whose labels are chosen to give the greatest expected F1
  npair-softmax: softmax after the paper's pre-training, without the boundaries
  coverage: the share of a label's examples that its first boundary encloses
  dimension: the size of the layer in which the boundaries are drawn
  head_lr: the learning rate of the layers above the encoder
  mixture_lr: the learning rate of the boundaries
  pretraining: the length of the pre-training, as a share of the epochs
runs: 3
primary: coolu-beats-softmax
left_open: [coverage, dimension, head_lr, mixture_lr, pretraining]
caveat: >-
  Closed boundaries depend on settings that the paper leaves open, so runs that keep our defaults
  for them may understate the method.
grid: experiments/coolu-paper.yaml
needs: {grid: a GPU, ac-mimlln: GloVe vectors, scapt: Yelp reviews for pre-training}
items:
  Table 2: F1, or accuracy on MAMS, with each baseline
  Table 3: Precision by type of entity
  Table 4: F1 on perturbed sentences
  Figure 3: How compact each class is
  Table 6: F1 when labels are chosen by expected F1
  Table 7: Scores with pre-training alone
  Figure 4: F1 by the dimension of the last layer
tested_on:
  dataset: [conll2003, semeval2010-task8, mams-acsa]
  baseline: [spanner, boundary-smoothing, a-gcn, tamm, ac-mimlln, scapt]
  size: [all]
variants:
  dimension=7: {dimension: 7}

claims:
  coolu-beats-softmax:
    statement: Closed boundaries beat softmax
    source: Table 2
    candidate: {head: coolu}
    reference: {head: softmax}

  coolu-beats-oecc:
    statement: Closed boundaries beat outlier exposure (OECC)
    source: Table 2
    candidate: {head: coolu}
    reference: {head: oecc}

  coolu-beats-expected-f1:
    statement: Closed boundaries beat choosing the labels with the greatest expected F1
    source: Table 6
    candidate: {head: coolu}
    reference: {head: expected-f1}
    tested_on: &two-tasks {dataset: [conll2003, semeval2010-task8], baseline: [spanner, a-gcn]}

  coolu-raises-precision:
    statement: Closed boundaries give the target labels a higher mean precision than softmax
    source: Table 3
    measure: precision
    where: {baseline: spanner}
    candidate: {head: coolu}
    reference: {head: softmax}
    tested_on: &spanner {dataset: [conll2003], baseline: [spanner]}

  coolu-resists-perturbation:
    statement: Closed boundaries score higher than softmax on perturbed test sentences
    source: Table 4
    measure: perturbed
    caveat: >-
      Our perturbed sentences are not the paper's. The inserted clauses and the appended phrases
      come from short lists of our own.
    candidate: {head: coolu}
    reference: {head: softmax}
    tested_on:
      <<: *two-tasks
      test_set: [CrossCategory, OOV, SpellingError, AppendIrr, InsertClause, SwapEnt]

  npair-does-nothing:
    statement: Pre-training with the N-pair loss, without closed boundaries, leaves the score of softmax unchanged
    source: Table 7
    candidate: {head: npair-softmax}
    reference: {head: softmax}
    expects: same
    # Half of the 1.17 points that Table 2 gives closed boundaries on these two baselines. Within
    # this margin, pre-training explains less than half of the gain.
    margin_points: 0.585
    tested_on: {dataset: [conll2003, mams-acsa], baseline: [spanner, scapt]}

  universum-least-compact:
    statement: Under softmax, the Universum's examples are more spread out than those of any target label (in percent of the mean spread)
    source: Figure 3
    measure: spread
    where: &open-spans {head: softmax, baseline: spanner}
    candidate: {label: Universum}
    reference: {label: {besides: [Universum]}}
    rival: highest
    tested_on: *spanner

  misc-next-least-compact:
    statement: Under softmax, miscellaneous entities (MISC) are more spread out than any other type (in percent of the mean spread)
    source: Figure 3
    measure: spread
    where: *open-spans
    candidate: {label: MISC}
    reference: {label: {besides: [Universum, MISC]}}
    rival: highest
    tested_on: *spanner

  # A peak is two claims: a curve that only rises would pass a test of the middle against both ends.
  f1-rises-with-dimension:
    statement: Closed boundaries have a higher F1 in 5 to 10 dimensions than in fewer than 5
    source: Figure 4
    where: {head: coolu}
    candidate: &middling {dimension: [5, 10]}
    reference: {dimension: [1, 4]}
    tested_on: *spanner

  f1-falls-with-dimension:
    statement: Closed boundaries have a higher F1 in 5 to 10 dimensions than in 20 or more
    source: Figure 4
    where: {head: coolu}
    candidate: *middling
    reference: {dimension: [20, .inf]}
    tested_on: *spanner
