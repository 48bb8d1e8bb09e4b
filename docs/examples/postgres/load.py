"""Bring PostgreSQL up to date with an archive.

usage: python3 load.py ARCHIVE [--full]        (pip install psycopg)

DATABASE_URL names the database, and dogear must be on PATH. The pages and the cursor change in one
transaction, so readers see the old state or the new one, and after any failure it is safe to run again.
"""
import argparse
import json
import os
import subprocess
import sys

import psycopg

TABLES = """
CREATE TABLE IF NOT EXISTS dogear_pages (
    key text NOT NULL,  -- the SHA-256 of the conversation's id, in hex
    page integer NOT NULL,
    bookmark text NOT NULL,
    text text NOT NULL,
    PRIMARY KEY (key, page)
);
CREATE TABLE IF NOT EXISTS dogear_conversations (
    key text PRIMARY KEY,
    last_page integer NOT NULL,  -- the highest page number that it has ever had
    reach jsonb NOT NULL  -- the message and the time at which the archive ends
);
CREATE TABLE IF NOT EXISTS dogear_cursor (run bigint NOT NULL);
"""


def feed(archive, since):
    """Yield the feed's lines. Only dogear's exit code and the cursor at the end show that it is whole."""
    line = {}
    with subprocess.Popen(["dogear", "export", "--changes-since", str(since), "--", archive], stdout=subprocess.PIPE) as dogear:
        for text in dogear.stdout:
            line = json.loads(text)
            yield line
    if dogear.returncode != 0:
        raise ValueError(f"dogear ended with {dogear.returncode}")
    if "key" in line or "run" not in line:
        raise ValueError("it ends without a cursor")


def storable(text):
    """PostgreSQL's text cannot hold NUL."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def replace(db, line):
    db.execute("DELETE FROM dogear_pages WHERE key = %s", [line["key"]])
    db.execute("DELETE FROM dogear_conversations WHERE key = %s", [line["key"]])
    if line.get("removed"):
        return
    reach = {field: line["reach"][field] for field in ("turns", "last_time")} | {"last_message_id": storable(line["reach"]["last_message_id"])}
    db.execute("INSERT INTO dogear_conversations VALUES (%s, %s, %s)", [line["key"], line["last_page"], json.dumps(reach)])
    for page in line["pages"]:
        row = [line["key"], page["page"], storable(page["bookmark"]), storable(page["text"])]
        db.execute("INSERT INTO dogear_pages VALUES (%s, %s, %s, %s)", row)


def load(db, archive, full):
    # A second loader waits here. At this level it then reads the cursor that the first one left.
    db.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    db.execute("SELECT pg_advisory_xact_lock(hashtext('dogear'))")
    db.execute(TABLES)
    since = 0 if full else db.execute("SELECT coalesce(max(run), 0) FROM dogear_cursor").fetchone()[0]
    if since == 0:
        db.execute("DELETE FROM dogear_pages")  # TRUNCATE would block readers until the commit
        db.execute("DELETE FROM dogear_conversations")
    changed = 0
    with db.pipeline():
        for line in feed(archive, since):
            if "key" in line:
                replace(db, line)
                changed += 1
    db.execute("DELETE FROM dogear_cursor")
    db.execute("INSERT INTO dogear_cursor VALUES (%s)", [line["run"]])
    db.commit()
    print(f"from run {since} to run {line['run']}: {changed} changed")


parser = argparse.ArgumentParser(description="Bring PostgreSQL up to date with an archive.")
parser.add_argument("archive")
parser.add_argument("--full", action="store_true", help="start from cursor 0, which replaces everything")
args = parser.parse_args()
try:
    with psycopg.connect(os.environ["DATABASE_URL"], client_encoding="utf8") as connection:
        load(connection, args.archive, args.full)
except ValueError as error:
    sys.exit(f"the feed is not whole, so nothing was changed: {error}")
