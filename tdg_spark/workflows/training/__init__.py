"""Training a model, scoring it on the dev split, and registering it. run.py leads."""
