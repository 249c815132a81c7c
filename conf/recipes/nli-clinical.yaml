# Yao et al. 2023, THYME. It needs a GPU and the licensed text. Each seed is a run of its own.
parser: nli
name: nli-clinical
checkpoint: pritamdeka/PubMedBERT-mnli-snli-scinli-scitail-mednli-stsb
# The order of the classes, should the checkpoint not name them or have no classifier.
classes: [contradiction, entailment, neutral]
pairs:
  templates: clinical
  times: {sentences_before: 6, sentences_after: 4}
  events: {sentences_before: 6, sentences_after: 4}
  neutrals: 3
  contradictions: 3
seed: [42, 52, 62, 72, 82]
epochs: 3
batch_size: 16
lr: 0.00001
weight_decay: 0.1
# The paper names neither a length nor a warm-up for this corpus.
max_length: 128
warm_up: 0
checkpoint_steps: 1000
