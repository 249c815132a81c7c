"""Sources, UDFs and Delta tables: the only imports of pyspark and Delta."""
