"""torchrun jobs/train.py takes the flags of `tdg train`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("train")
