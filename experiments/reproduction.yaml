# Every run behind our verdicts on the two papers, in the order in which they are made.
# A study is committed before its runs, so that no result decides what is reported.
name: reproduction
training: {precision: bfloat16}  # where the processor has it; each record states what was used

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows

studies:
  # Part 1: the AUC paper at its smallest size.
  auc-20:
    description: >-
      The AUC paper's Table 2 at 20 sentences. The paper names no schedule for its learning rate,
      so softmax runs under a constant and a linear one. Tuned softmax is what a user would run.
    datasets: [conll2003]
    encoder: google-bert/bert-base-cased
    baselines: [tagger]
    recipe: published
    heads:
      - {name: softmax, recipe: [published, tuned]}
      - {name: softmax, training: {schedule: linear}}
      - ova-auc
      - ova-auc-maml
    compare:
      - [{head: ova-auc, recipe: published}, {head: softmax, recipe: tuned}]
      - [{head: ova-auc}, {head: softmax, variant: schedule=linear}]
      - [ova-auc-maml, ova-auc]
    decoder: [greedy, valid]
    sizes: [20]
    partitions: 10
    claims: ova-auc
