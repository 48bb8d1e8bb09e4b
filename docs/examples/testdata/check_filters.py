"""Require that four readers count, under a filter on each column, what dogear exports from each ARCHIVE."""
import json
import operator
import subprocess
import sys
from pathlib import Path

import duckdb
import fastparquet
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

OPERATORS = {"=": operator.eq, ">": operator.gt}
spark = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1").config("spark.ui.enabled", False).getOrCreate()


def agree(what, wanted, **counts):
    if any(count != wanted for count in counts.values()):
        sys.exit(f"{what}: dogear has {wanted} pages, but the readers count {counts}")


def check(archive):
    pages = [json.loads(line) for line in subprocess.check_output(["dogear", "export", archive]).splitlines()]
    folder, last = f"{archive}/pages", pages[-1]
    files = [str(file) for file in Path(folder).glob("*.parquet")]
    frame, arrow = spark.read.parquet(folder), pq.read_table(folder).to_pylist(maps_as_pydicts="strict")

    def in_duckdb(condition):
        return duckdb.execute(f"SELECT count(*) FROM read_parquet(?) WHERE {condition}", [files]).fetchone()[0]

    def in_fastparquet(column, test, filters=()):
        # Its filters pass over whole row groups, and leave the rest to the caller.
        return sum(test(value) for file in files for value in fastparquet.ParquetFile(file).to_pandas([column], filters=list(filters))[column])

    for column in ["conversation_id", "page", "first_turn", "source_id", "title"]:
        for sign, holds in OPERATORS.items():
            value = (last if sign == "=" else pages[0])[column]
            condition, filters = f"{column} {sign} {value!r}", [(column, sign, value)]
            agree(f"{archive}: {condition}", sum(holds(page[column], value) for page in pages),
                  spark=frame.where(condition).count(), duckdb=in_duckdb(condition), pyarrow=pq.read_table(folder, filters=filters).num_rows,
                  fastparquet=in_fastparquet(column, lambda own: holds(own, value), filters))

    keyword, speaker = last["keywords"][0], last["turns"][0]["speaker"]
    for column, test, in_spark, in_sql in [
        ("keywords", lambda own: keyword in own, f"array_contains(keywords, {keyword!r})", f"list_contains(keywords, {keyword!r})"),
        ("attributes", lambda own: (own or {}).get("brand") == "b1", "attributes['brand'] = 'b1'", "attributes['brand'] = 'b1'"),
        ("turns", lambda own: own[0]["speaker"] == speaker, f"turns[0].speaker = {speaker!r}", f"turns[1].speaker = {speaker!r}"),
    ]:
        counts = {"spark": frame.where(in_spark).count(), "duckdb": in_duckdb(in_sql), "pyarrow": sum(test(page[column]) for page in arrow)}
        if column != "turns":  # fastparquet cannot read a list of structs
            counts["fastparquet"] = in_fastparquet(column, test)
        agree(f"{archive}: {in_sql}", sum(test(page[column]) for page in pages), **counts)
    print(f"{Path(archive).name}: {len(pages)} pages")


for argument in sys.argv[1:]:
    check(argument)
