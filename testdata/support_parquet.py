"""Write support.parquet from support.jsonl: python3 testdata/support_parquet.py (needs pyarrow)."""
import json
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

here = Path(__file__).parent
conversations = [json.loads(line) for line in (here / "support.jsonl").read_text("utf-8").splitlines()]
for conversation in conversations:
    for message in conversation["messages"]:
        message["timestamp"] = datetime.fromisoformat(message["timestamp"])
pq.write_table(pa.Table.from_pylist(conversations), here / "support.parquet", compression="zstd")
