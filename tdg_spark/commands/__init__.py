"""One file a command: it takes flags, calls the lake or a workflow, and prints the result."""
