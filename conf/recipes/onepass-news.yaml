# The most accurate one-pass model for tdg-news. The encoder is frozen, so its text is encoded
# once, in half an hour of one CPU core, and each seed then takes two minutes.
parser: onepass
name: onepass-news
shape:
  encoder: FacebookAI/roberta-large
  encoder_revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
  layers: 18
  averaged_layers: 9
  node_size: 128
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
