# The AUC paper's own settings and encoder at its smallest size. docs/results.md has the outcome.
# These runs are also the first of auc-bert.yaml, which will not train them again.
name: auc-bert-20
encoder: google-bert/bert-base-cased
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows

studies:
  twenty-sentences:
    description: The paper's Table 2 at 20 sentences, under both decoders.
    datasets: [conll2003]
    baselines: [tagger]
    heads: [softmax, crf, ova-auc, ova-auc-maml]
    compare: [[ova-auc, crf], [ova-auc-maml, ova-auc]]
    decoder: [greedy, valid]
    recipe: published
    sizes: [20]
    partitions: 3
    claims: ova-auc
