# A one-pass model for tdg-news over a frozen encoder. Its text is encoded once, in ten minutes of
# one CPU core, and each seed then takes four.
parser: onepass
name: onepass-news
shape:
  encoder: FacebookAI/roberta-base
  encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  layers: 10
  averaged_layers: 6
  node_size: 128
  rankers: 4
  times_before: 10
  times_after: 2
  events_before: 5
  events_after: 2
  cues: [position, paragraphs, quotations, connectives]
seed: [42, 52, 62]
epochs: 4
# One article a step.
words_per_step: 1
adapter_rank: 0
head_lr: 0.002
weight_decay: 0.05
excerpt_share: 0
word_dropout: 0
vector_dropout: 0.18
