"""A lake's Delta tables, with their schemas, locks and state files."""
