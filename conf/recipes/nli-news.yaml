# Yao et al. 2023, general domain. It needs a GPU. Each seed is a run of its own.
parser: nli
name: nli-news
checkpoint: FacebookAI/roberta-large-mnli
pairs:
  templates: news
  times: {}
  events: {sentences_after: 2}
  neutrals: 3
  contradictions: 3
seed: [42, 52, 62, 72, 82]
epochs: 3
batch_size: 32
max_length: 128
lr: 0.00003
weight_decay: 0.3
# The paper names no warm-up.
warm_up: 0
checkpoint_steps: 1000
