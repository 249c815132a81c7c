# A teacher of onepass-news.yaml: DeBERTa-v3-base, tuned. It takes about 45 minutes of one CPU
# core that has bf16 instructions; on another CPU, set precision to fp32.
parser: onepass
name: onepass-news-deberta
shape:
  encoder: cross-encoder/nli-deberta-v3-base
  encoder_revision: 6c749ce3425cd33b46d187e45b92bbf96ee12ec7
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
seed: 62
epochs: 3
# One article a step.
words_per_step: 1
adapter_rank: 0
tuned_layers: 8
encoder_lr: 0.00006
precision: bf16
head_lr: 0.0015
tag_weight: 1
weight_decay: 0.05
excerpt_share: 0
word_dropout: 0
vector_dropout: 0.1
checkpoint_steps: 400
