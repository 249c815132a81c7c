"""Several one-pass models that link as one, by their mean probabilities."""
