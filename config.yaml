# The default run: five heads learn to tag entities from 10 to 40 sentences.
# The corpus ships with outclass. It is model-written and model-labelled, so the scores are a
# demonstration, not evidence. Every head has its default settings. The heads and sizes were fixed
# on the dev split, as a case in which six samples can show a difference.
name: sample
encoder: sentence-transformers/all-MiniLM-L6-v2
training: {freeze: true}  # A run then takes seconds. The two papers fine-tune their encoders.

datasets:
  sample-ner: {}

studies:
  entities:
    description: >-
      The two papers' heads, ova-auc and coolu, beside softmax, the one-vs-all control ova-bce,
      and two-stage, which is outclass's default for entities. The encoder is frozen, which
      favours two-stage: it was designed for that, and the papers' heads for fine-tuning.
    datasets: [sample-ner]
    baselines: [word-vectors]
    heads: [softmax, ova-bce, ova-auc, coolu, two-stage]
    reference: softmax
    decoder: valid
    sizes: [10, 20, 40]
    partitions: 6
    robustness: {engine: builtin, transformations: [typos, distractor]}
