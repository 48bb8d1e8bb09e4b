"""Read an archive without dogear: print a conversation's bookmarks, then the pages asked for.

usage: python3 read_archive.py ARCHIVE ID [PAGE...]        (pip install duckdb)
"""
import json
import sys
from pathlib import Path

import duckdb

archive, conversation, wanted = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
manifest = json.loads((archive / "manifest.json").read_text(encoding="utf-8"))
files = [str(archive / file["path"]) for file in manifest["files"] if file["path"].startswith("pages/")]
pages = duckdb.execute(
    "SELECT page, keywords, [(t.speaker, t.text) FOR t IN turns] FROM read_parquet(?) WHERE conversation_id = ? ORDER BY page",
    [files, conversation],
).fetchall()

print(manifest["instruction"])
for number, keywords, _ in pages:
    print(f"[p{number}: {', '.join(keywords)}]")
for number, _, turns in pages:
    if str(number) in wanted:
        print(f"\nPage {number}", *(f"{speaker}: {text}" for speaker, text in turns), sep="\n")
