# The starter's last stage. labels/README.md has the commands.
name: starter
start_from: build/first
seed: 45
epochs: 3
words_per_step: 400
adapter_rank: 64
encoder_lr: 0.0005
head_lr: 0.0007
weight_decay: 0.01
excerpt_share: 0.3
word_dropout: 0.05
variation: 0.15
encoder_dropout: false
