# The closed-boundary paper's own settings on all of MAMS, with a smaller encoder.
name: coolu-mams
training: {precision: bfloat16}  # quicker where the processor has it; elsewhere float32

datasets:
  mams-acsa: {}

studies:
  aspects:
    description: >-
      The paper's Table 2. AC-MIMLLN stops after ten epochs without a gain on dev data, and SCAPT
      has eight epochs after eight of its own pre-training.
    datasets: [mams-acsa]
    baselines: [ac-mimlln, scapt]
    heads: [softmax, coolu]
    recipe: published
    sizes: [all]
    partitions: 3
    claims: coolu
