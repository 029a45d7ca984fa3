# Our variant of closed boundaries on all of SemEval-2010. Run `outclass install-parser` first.
name: coolu-variant
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  semeval2010-task8: {}

studies:
  our-variant:
    description: Our variant of closed boundaries, with softmax under the same tuned recipe.
    datasets: [semeval2010-task8]
    baselines: [a-gcn]
    heads: [softmax, coolu]
    recipe: tuned
    sizes: [all]
    partitions: 3
    claims: coolu
