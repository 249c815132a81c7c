"""Model-labelled public notes, kept as offsets. README.md is the guide."""
