# The AUC paper's own settings and encoder on CoNLL-2003: 100 epochs, and the whole test set.
name: auc-bert
encoder: google-bert/bert-base-cased
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows

studies:
  few-sentences:
    description: The paper's Table 2, under both decoders.
    heads: [softmax, crf, ova-auc, ova-auc-maml]
    compare: [[ova-auc, crf], [ova-auc-maml, ova-auc]]
    decoder: [greedy, valid]
    sizes: [20, 50, 100]
    <<: &as-in-the-paper
      datasets: [conll2003]
      baselines: [tagger]
      recipe: published
      partitions: 3
      claims: ova-auc

  confusion:
    description: The paper's Table 3, without its ensembles.
    heads: [ova-bce, ova-auc]
    sizes: [100]
    <<: *as-in-the-paper
