# Our variant of closed boundaries on small samples. Run `outclass install-parser` first.
name: cpu-universum
test_size: 1000
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  conll2003: {accept_terms: true}  # running this file accepts the terms that `outclass list` shows
  semeval2010-task8: {}
  mams-acsa: {}

studies:
  six-baselines:
    description: The paper's Table 2 with a small encoder and sample.
    datasets: [conll2003, semeval2010-task8, mams-acsa]
    baselines: [spanner, boundary-smoothing, a-gcn, tamm, ac-mimlln, scapt]
    heads: [softmax, coolu]
    sizes: [500]
    partitions: 3
    claims: coolu

  other-heads:
    description: The rivals of Tables 2, 6 and 7.
    datasets: [conll2003]
    baselines: [spanner]
    heads: [softmax, coolu, oecc, expected-f1, npair-softmax]
    compare: [[coolu, oecc], [coolu, expected-f1]]
    sizes: [500]
    partitions: 5
    claims: coolu

  dimension:
    description: Figure 4. As in the paper it is scored on test data, so choose nothing from it.
    datasets: [conll2003]
    baselines: [spanner]
    heads: [softmax, {name: coolu, dimension: [3, 7, 20]}]
    sizes: [500]
    partitions: 5
    claims: coolu

  perturbed:
    description: Table 4.
    datasets: [conll2003, semeval2010-task8]
    baselines: [spanner, a-gcn]
    heads: [softmax, coolu]
    robustness: {engine: textflint}
    sizes: [500]
    partitions: 3
    claims: coolu

  unseen:
    description: The paper's premise. Two relations are hidden from training, and are Other in the test.
    datasets: [semeval2010-task8]
    baselines: [a-gcn]
    heads: [softmax, adb, coolu]
    hide: [Message-Topic, Product-Producer]
    sizes: [500]
    partitions: 5
