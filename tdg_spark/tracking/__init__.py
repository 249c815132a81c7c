"""The only imports of MLflow."""

import os

# Set before MLflow is imported: a hospital's machines do not report on their work.
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
