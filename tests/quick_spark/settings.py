"""Settings that make Spark quick on a handful of rows, where its fixed costs are all there is."""

JVM_OPTIONS = " ".join(
    [
        # A test's JVM is too short-lived to repay the optimising compiler, or a growing heap.
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms512m -XX:MetaspaceSize=512m",
        "-XX:+UseTransparentHugePages",
    ]
)

SMALL_PAGES = "-Dspark.buffer.pageSize=256k"
"""For a driver's JVM. Every sort and broadcast would take a page of 64 MB, and fill the heap."""

INTERPRETED = {
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
}
"""Generating code takes a third of a small job. The installed, offline, S3 and privacy tests
still do, as users' jobs will."""
