# A small NLI parser for tdg-news, in about an hour of one CPU core.
parser: nli
name: nli-news-small
checkpoint: cross-encoder/nli-deberta-v3-xsmall
checkpoint_revision: a150876415327c80daeff35ca6f68f5ed8cf5c24
pairs:
  templates: news
  # Besides DocTime and ROOT: the nearest time on each side, and the previous event,
  # all in the child's own sentence.
  times: {sentences_before: 0, sentences_after: 0, nodes_before: 1, nodes_after: 1}
  events: {sentences_before: 0, nodes_before: 1, nodes_after: 0}
  min_label_share: 0.05
  forced_slots: false
slot_share: 0.4
max_length: 64
frozen_layers: 6
seed: 42
epochs: 1
batch_size: 16
lr: 0.0001
weight_decay: 0.01
checkpoint_steps: 100
