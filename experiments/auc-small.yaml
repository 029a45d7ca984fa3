# The AUC paper's own settings on whole test sets, with a smaller encoder. docs/results.md has the outcome.
name: auc-small
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows

studies:
  twenty-sentences:
    description: The paper's Table 2 and Figure 2 at their smallest size, under both decoders.
    datasets: [conll2003]
    baselines: [tagger, bilstm-tagger]
    heads:
      - {name: softmax, baselines: [tagger]}
      - crf
      - {name: ova-auc, baselines: [tagger]}
      - {name: ova-auc-maml, baselines: [tagger]}
    decoder: [greedy, valid]
    compare:
      - [ova-auc, crf]
      - [ova-auc-maml, ova-auc]
      - [{head: ova-auc, baseline: tagger}, {head: crf, baseline: bilstm-tagger}]
    recipe: published
    sizes: [20]
    partitions: 5
    claims: ova-auc
