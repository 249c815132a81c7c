"""spark-submit jobs/parse.py --notes SRC --lake L: the same as `tdg parse`."""

from tdg_spark.commands.app import main

if __name__ == "__main__":
    main("parse")
