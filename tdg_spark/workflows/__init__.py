"""What wires the lake, MLflow and the parsers together for a command."""
