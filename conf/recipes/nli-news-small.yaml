# An NLI parser for tdg-news, in about 80 minutes of one CPU core that has bf16 instructions; on
# another CPU, set precision to fp32. docs/parsers.md says how it departs from the paper.
parser: nli
name: nli-news-small
checkpoint: cross-encoder/nli-deberta-v3-xsmall
checkpoint_revision: a150876415327c80daeff35ca6f68f5ed8cf5c24
pairs:
  templates: news
  premises: placed
  # Besides DocTime and ROOT: the article's first time, the nearest time on each side within the
  # sentence, and the previous event.
  times: {sentences_before: 0, sentences_after: 0, nodes_before: 1, nodes_after: 1, first_nodes: 1}
  events: {nodes_before: 1, nodes_after: 0}
  every_pair: true
  min_label_share: 0.05
  forced_slots: false
rank_slots: true
max_length: 48
frozen_layers: 6
dropout: false
seed: 42
epochs: 1
# In slots.
batch_size: 6
lr: 0.0001
weight_decay: 0.01
precision: bf16
checkpoint_steps: 100
