# A fast one-pass model for tdg-news, in about twenty minutes of one CPU core.
parser: onepass
name: onepass-news-fast
shape:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  encoder_revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  int8: true
  node_size: 128
  times_before: 10
  times_after: 2
  events_before: 5
  events_after: 2
  cues: [position, paragraphs, quotations, connectives]
seed: 42
epochs: 3
# One article a step.
words_per_step: 1
adapter_rank: 32
encoder_lr: 0.001
head_lr: 0.002
weight_decay: 0.05
excerpt_share: 0
word_dropout: 0
