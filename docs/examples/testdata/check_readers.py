"""Require that pyarrow and DuckDB, given only globs, read from ARCHIVE the pages that stdin lists."""
import json
import sys
from datetime import datetime

import duckdb
import pyarrow.parquet as pq

archive = sys.argv[1]
wanted = [json.loads(line) for line in sys.stdin]
for turn in (turn for page in wanted for turn in page["turns"]):
    turn["time"] = turn["time"] and datetime.fromisoformat(turn["time"])


def check(reader, rows, fields):
    def table(pages):
        return sorted([page[field] for field in ["conversation_id", "page", "first_turn", "keywords", *fields]] for page in pages)

    for got, want in zip(table(rows), table(wanted), strict=True):
        if got != want:
            sys.exit(f"{reader} read\n{got}\nin place of\n{want}")
    print(f"{reader}: {len(rows)} pages")


def query(sql, glob):
    cursor = duckdb.execute(sql, [f"{archive}/{glob}"])
    return [dict(zip((column[0] for column in cursor.description), row)) for row in cursor.fetchall()]


check("pyarrow", pq.read_table(f"{archive}/pages").to_pylist(), ["source_id", "title", "turns"])
check("DuckDB", query("FROM read_parquet(?)", "pages/*.parquet"), ["source_id", "turns"])
check("DuckDB on bookmarks", query("SELECT conversation_id, unnest(pages, recursive := true) FROM read_json(?)", "bookmarks/*.jsonl"), [])
