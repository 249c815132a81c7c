"""spark-submit jobs/compare.py takes the flags of `tdg compare`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("compare")
