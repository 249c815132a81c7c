"""spark-submit jobs/convert.py takes the flags of `tdg convert`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("convert")
