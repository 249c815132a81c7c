# The recipe of the bundled starter model's first stage. Its card describes the rest.
name: starter
shape:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  window_tokens: 160
  node_size: 192
  cues: [position, paragraphs, connectives, punctuation, repeats]
  int8: true
  # It softens the confidences of edges. docs/performance.md has their calibration.
  temperature: 1.3
seed: 42
epochs: 7
words_per_step: 400
adapter_rank: 64
encoder_lr: 0.001
head_lr: 0.001
weight_decay: 0.01
# The share of notes that each epoch cuts into runs of a few sentences.
excerpt_share: 0.5
word_dropout: 0.05
# The share of terms, dates and denials that are reworded each time a note is read.
variation: 0.15
encoder_dropout: false
