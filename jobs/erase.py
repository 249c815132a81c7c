"""spark-submit jobs/erase.py takes the flags of `tdg erase`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("erase")
