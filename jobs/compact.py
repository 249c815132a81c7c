"""spark-submit jobs/compact.py takes the flags of `tdg compact`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("compact")
