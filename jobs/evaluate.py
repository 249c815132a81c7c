"""spark-submit jobs/evaluate.py takes the flags of `tdg evaluate`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("evaluate")
