"""Parsers and the model folder format. No Spark, no MLflow."""
