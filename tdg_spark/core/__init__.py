"""Records, labels, decoding and scores. Standard library only."""
