"""Write the sample into FOLDER/jsonl and FOLDER/parquet, a message a row, as two shuffled files that overlap.

One more conversation has all its turns at the same instant, so only the input's order holds it together.
"""
import json
import random
import sys
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

sample, folder = map(Path, sys.argv[1:])
rows = [
    {"conversation_id": c["id"], "role": m["role"], "content": m["content"], "timestamp": m["timestamp"].replace("Z", ".000123Z")}
    for c in map(json.loads, sample.read_text("utf-8").splitlines()) for m in c["messages"] if m["content"]]
random.Random(1).shuffle(rows)
tied = [rows[0] | {"conversation_id": "tied", "content": row["content"]} for row in rows[:60]]

for name, part in {"day1": rows[:300] + tied[:30], "day2": tied[30:] + rows[250:]}.items():
    for kind in "jsonl", "parquet":
        (folder / kind).mkdir(exist_ok=True)
    (folder / "jsonl" / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in part), "utf-8")
    timed = [row | {"timestamp": datetime.fromisoformat(row["timestamp"])} for row in part]
    pq.write_table(pa.Table.from_pylist(timed), folder / "parquet" / f"{name}.parquet", row_group_size=100)
