"""Starting and using Spark: the session, its jars, object stores, and files for the executors."""
