# The one-pass model to pick for tdg-news: roberta-base, tuned, and taught by two slower models.
# First train each teacher from the recipe of its name. Once they have read the articles, it takes
# about an hour of one CPU core that has bf16 instructions; on another CPU, set precision to fp32.
parser: onepass
name: onepass-news
teachers: [models/onepass-news-deberta, models/onepass-news-frozen-large]
teacher_share: 0.6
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
epochs: 5
# One article a step.
words_per_step: 1
adapter_rank: 0
tuned_layers: 8
encoder_lr: 0.00005
precision: bf16
head_lr: 0.0015
tag_weight: 1
weight_decay: 0.05
excerpt_share: 0
word_dropout: 0
vector_dropout: 0.1
checkpoint_steps: 400
