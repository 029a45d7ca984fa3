# Does the gain of AUC training shrink as the sample grows? The paper's settings, with a smaller encoder.
name: auc-curve
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  # Running this file accepts the terms of conll2003 and s800, which `outclass list` shows.
  conll2003: {accept_terms: true}
  ncbi-disease: {}
  s800: {accept_terms: true}

studies:
  curve:
    description: The paper's Figures 2 and 4. A hundred epochs, and whole test sets.
    datasets: [conll2003, ncbi-disease, s800]
    baselines: [tagger]
    heads: [softmax, ova-auc]
    recipe: published
    sizes: [20, 50, 100, 200, 300, 400, 500]
    partitions: 3
    claims: ova-auc
