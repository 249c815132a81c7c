"""Write a small file to a bucket through Spark's connector."""

import sys

from tdg_spark.lake.spark.session import start_spark
from tdg_spark.lake.store.storage import Storage

Storage(start_spark()).write_json(sys.argv[1], {"by": "a role"})
