"""Index chat logs on a Spark cluster. docs/cluster.md explains it.

    spark-submit spark_index.py INPUT... -o ARCHIVE --shards N [--rows-by FIELD] [-- INDEX_FLAG...]

The driver and every executor need the dogear binary, and the same paths to INPUT and ARCHIVE.
Exit codes are dogear's. After a failure, run the same command again.
"""
import argparse
import itertools
import subprocess
import sys
import tempfile
from functools import reduce
from operator import itemgetter
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

DONE, DONE_WITH_REJECTS = 0, 3


def dogear(job, *args):
    """Run dogear and give its exit code, unless it failed."""
    run = subprocess.run([job.dogear, *map(str, args)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace")
    if run.returncode not in (DONE, DONE_WITH_REJECTS):
        raise RuntimeError(f"dogear {args[0]} ended with code {run.returncode}: {run.stderr}")
    return run.returncode


def index_share(job, number):
    """Whole conversations: dogear finds this task's share of the input by itself."""
    shard = job.work / f"shard-{number}"
    return shard, dogear(job, "index", *job.inputs, "-o", shard, "--shard", f"{number}/{job.shards}", *job.flags)


def read_rows(spark, job, position):
    """One input's rows as JSON lines, each with its conversation and its place in the input."""
    path = job.inputs[position]
    reader = spark.read.option("recursiveFileLookup", True)
    if job.format == "parquet":
        rows = reader.parquet(path)
        # Spark's default would drop the microseconds.
        line = F.to_json(F.struct("*"), {"timestampFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", "timestampNTZFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"})
        key = F.col(job.rows_by).cast("string")
    else:
        rows = reader.text(path)
        line = F.col("value")
        key = F.get_json_object(line, f"$.{job.rows_by}")
    return rows.select(
        key.alias("key"), line.cast("binary").alias("line"), F.lit(position).alias("input"), F.col("_metadata.file_path").alias("file"),
        F.col("_metadata.file_block_start").alias("block"), F.monotonically_increasing_id().alias("row"))


def index_rows(job, number, rows):
    """Rows: index what Spark sent here, file by file as it came, since dogear tells repeats by their file."""
    with tempfile.TemporaryDirectory() as folder:
        for count, (_, of_one_file) in enumerate(itertools.groupby(rows, itemgetter("input", "file"))):
            with open(Path(folder, f"{count:09}.jsonl"), "wb") as file:
                file.writelines(row["line"] + b"\n" for row in of_one_file)
        if any(Path(folder).iterdir()):
            shard = job.work / f"shard-{number}"
            yield shard, dogear(job, "index", folder, "-o", shard, "--common-from", job.work / "common", *job.flags)


def index_shards(spark, job):
    """Give each shard's path and exit code."""
    if not job.rows_by:
        return spark.sparkContext.parallelize(range(job.shards), job.shards).map(lambda number: index_share(job, number)).collect()
    dogear(job, "index", *job.inputs, "-o", job.work / "common", "--common-only", *job.flags)
    rows = reduce(DataFrame.union, (read_rows(spark, job, position) for position in range(len(job.inputs))))
    shuffled = rows.repartition(job.shards, "key").sortWithinPartitions("input", "file", "block", "row")
    return shuffled.rdd.mapPartitionsWithIndex(lambda number, rows: index_rows(job, number, rows)).collect()


def parse(argv):
    own = argv[:argv.index("--")] if "--" in argv else argv
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", type=lambda path: str(Path(path).absolute()))
    parser.add_argument("-o", dest="archive", required=True, type=lambda path: Path(path).absolute())
    parser.add_argument("--shards", required=True, type=int, help="the number of tasks")
    parser.add_argument("--rows-by", metavar="FIELD", help="a record is one message, and this field names its conversation")
    parser.add_argument("--format", choices=["jsonl", "parquet"], default="jsonl", help="of the input, with --rows-by")
    parser.add_argument("--dogear", default="dogear", metavar="PATH", help="the binary, if it is not on PATH")
    job = parser.parse_args(own)
    job.flags = argv[len(own) + 1:]
    job.work = job.archive.with_name(job.archive.name + ".shards")
    return job


def main():
    job = parse(sys.argv[1:])
    job.work.mkdir(parents=True, exist_ok=True)
    # An archive has one writer at a time, so a speculative second task would only fail.
    spark = SparkSession.builder.appName("dogear").config("spark.speculation", False).config("spark.sql.session.timeZone", "UTC").getOrCreate()
    try:
        shards = dict(index_shards(spark, job))
    finally:
        spark.stop()
    dogear(job, "merge", *shards, "-o", job.archive)
    print(f"Merged {len(shards)} shards into {job.archive}. They remain in {job.work}, with any rejected records.", file=sys.stderr)
    return max(shards.values())


if __name__ == "__main__":
    sys.exit(main())
