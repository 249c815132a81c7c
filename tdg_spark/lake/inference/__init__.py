"""Running a model on the executors: the pandas UDF and its worker."""
