"""spark-submit jobs/parse.py takes the flags of `tdg parse`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("parse")
