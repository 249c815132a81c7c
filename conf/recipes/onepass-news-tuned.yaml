# A one-pass model for tdg-news, with roberta-base tuned. It takes about 40 minutes of one CPU core
# that has bf16 instructions; on another CPU, set precision to fp32.
parser: onepass
name: onepass-news-tuned
shape:
  encoder: FacebookAI/roberta-base
  encoder_revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  layers: 11
  averaged_layers: 4
  window_tokens: 256
  node_size: 128
  rankers: 3
  times_before: 10
  times_after: 2
  events_before: 5
  events_after: 2
  cues: [position, paragraphs, quotations, connectives]
seed: 42
epochs: 4
# One article a step.
words_per_step: 1
adapter_rank: 0
tuned_layers: 8
encoder_lr: 0.00004
precision: bf16
head_lr: 0.0015
tag_weight: 1
weight_decay: 0.05
excerpt_share: 0
word_dropout: 0
vector_dropout: 0.1
