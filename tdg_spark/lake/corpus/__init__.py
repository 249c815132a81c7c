"""Annotated corpora in a lake, and the training examples that are made from them."""
