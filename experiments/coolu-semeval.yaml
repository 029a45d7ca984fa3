# The closed-boundary paper's own settings on all of SemEval-2010, with a smaller encoder.
# docs/results.md has the outcome. Run `outclass install-parser` first.
name: coolu-semeval
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  semeval2010-task8: {}

studies:
  a-gcn:
    description: The paper's Tables 2, 4 and 6. Ten epochs, of which the best on dev data is kept.
    datasets: [semeval2010-task8]
    baselines: [a-gcn]
    heads: [softmax, coolu, oecc, expected-f1]
    compare: [[coolu, oecc], [coolu, expected-f1]]
    robustness: {engine: textflint, transformations: [SpellingError, AppendIrr, InsertClause, SwapEnt]}
    recipe: published
    sizes: [all]
    partitions: 2  # the paper has three runs; each more takes 40 minutes on two cores
    claims: coolu
