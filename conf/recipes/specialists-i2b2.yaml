# The four specialists of Cherry et al. 2013, for i2b2 2012.
# These settings are a starting point: none was tuned on that corpus.
parser: specialists
name: specialists-i2b2
without: [narrative, roles]
wordy_scale: 1
# It saves memory, and leaves no trace of a word that only one summary has.
min_documents: 2
local_threshold: 0.35
overlap_threshold: 0.4
causal_threshold: 0.3
