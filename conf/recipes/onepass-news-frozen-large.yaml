# A teacher of onepass-news.yaml: DeBERTa-v3-large, frozen. It takes about 20 minutes of one CPU
# core that has bf16 instructions; on another CPU, set precision to fp32.
parser: onepass
name: onepass-news-frozen-large
shape:
  encoder: cross-encoder/nli-deberta-v3-large
  encoder_revision: bab4bc7178836f731dcfd18c06ca9def0a137712
  layers: 18
  averaged_layers: 8
  window_tokens: 256
  node_size: 128
  rankers: 4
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
head_lr: 0.002
weight_decay: 0.05
excerpt_share: 0
word_dropout: 0
vector_dropout: 0.3
precision: bf16
