"""spark-submit jobs/pairs.py takes the flags of `tdg pairs`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("pairs")
