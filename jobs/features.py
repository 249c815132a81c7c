"""spark-submit jobs/features.py takes the flags of `tdg features`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("features")
