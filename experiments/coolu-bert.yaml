# One cell of the closed-boundary paper with its own encoder. Run `outclass install-parser` first.
name: coolu-bert
encoder: google-bert/bert-base-uncased
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  semeval2010-task8: {}

studies:
  a-gcn:
    description: The paper's Table 2. Ten epochs, of which the best on dev data is kept.
    datasets: [semeval2010-task8]
    baselines: [a-gcn]
    heads: [softmax, coolu]
    recipe: published
    sizes: [all]
    partitions: 3
    claims: coolu
