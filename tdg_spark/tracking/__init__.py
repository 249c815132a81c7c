"""The only imports of MLflow."""
