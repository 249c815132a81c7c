"""PySpark's daemon, with torch imported before it forks the model's workers.

Spark ends a worker that fails, or is idle for a minute. Each new one would spend ten seconds on
imports, many times in a run of the tests. The cluster and installed tests use the plain daemon.
"""

import importlib
import os

from pyspark import daemon

if os.environ.get("TDG_WORKER_POOL") == "model":
    for module in ("tdg_spark.parsers.onepass.weights", "transformers.models.bert.modeling_bert"):
        importlib.import_module(module)
daemon.manager()
