# The starter, trained further on a site's corrected notes. start_from may also be a model folder.
parser: onepass
name: fine-tuned
start_from: starter
epochs: 8
words_per_step: 400
encoder_lr: 0.0003
head_lr: 0.0003
