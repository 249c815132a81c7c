"""spark-submit jobs/export.py takes the flags of `tdg export`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("export")
