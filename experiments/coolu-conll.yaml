# The closed-boundary paper's own settings on all of CoNLL-2003, with a smaller encoder.
name: coolu-conll
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows

studies:
  spanner:
    description: The paper's Tables 2, 3 and 6, and Figure 3. Thirty epochs, of which the best on dev data is kept.
    datasets: [conll2003]
    baselines: [spanner]
    heads: [softmax, coolu, expected-f1]
    compare: [[coolu, expected-f1]]
    recipe: published
    sizes: [all]
    partitions: 3
    claims: coolu
