"""Make the benchmark's inputs, the same on every run.

usage: python3 inputs.py scale PAGES.jsonl COPIES > CORPUS
       python3 inputs.py update|helpdesk|wide CORPUS FOLDER
"""
import csv
import gzip
import itertools
import random
import re
import sys
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

HAN, KANA = re.compile("[\u4e00-\u9fff]"), re.compile("[\u3040-\u30ff]")
dice = random.Random(1)


def read(path):
    with open(path, "rb") as lines:
        yield from map(orjson.loads, lines)


def line(record):
    return orjson.dumps(record) + b"\n"


def write(path, records, opener=open):
    with opener(path, "wb") as file:
        for batch in itertools.batched(records, 1000):
            file.write(b"".join(map(line, batch)))


def scale(pages, copies):
    """Each copy gets new ids, and one message in eight a new code, so that the vocabulary keeps growing as in real logs."""
    conversations = {}
    for page in read(pages):
        messages = conversations.setdefault(page["conversation_id"], [])
        messages += [{"role": turn["speaker"] or "user", "content": turn["text"]} for turn in page["turns"]]
    lines = [line({"id": name, "messages": messages}) for name, messages in conversations.items()]
    for copy in range(int(copies)):
        dice.shuffle(lines)
        for conversation in map(orjson.loads, lines):
            conversation["id"] += f"#{copy}"
            for message in conversation["messages"][dice.randrange(8)::8]:
                message["content"] += f" R{dice.getrandbits(32):08X}"
            sys.stdout.buffer.write(line(conversation))


def update(corpus, folder):
    folder = Path(folder)
    ids = [str(conversation["id"]) for conversation in read(corpus)]
    new, grown = (set(dice.sample(ids, max(1, len(ids) // 100))) for _ in range(2))

    def grow(c):
        return c | {"messages": c["messages"] + c["messages"][:6]} if str(c["id"]) in grown else c

    write(folder / "new.jsonl", (c | {"id": f"{c['id']}#new"} for c in read(corpus) if str(c["id"]) in new))
    write(folder / "grown.jsonl", (grow(c) for c in read(corpus) if str(c["id"]) in grown))
    write(folder / "export.jsonl", map(grow, read(corpus)))
    (folder / "one.ids").write_text(dice.choice(ids) + "\n", "utf-8")
    (folder / "many.ids").write_text("\n".join(dice.sample(ids, min(200, len(ids) // 2))) + "\n", "utf-8")


def time_of(position):
    """A turn a minute, and an hour's pause after every 25."""
    return (datetime(2026, 1, 1) + timedelta(minutes=position + position // 25 * 60)).isoformat() + "Z"


def ticket(number, messages, start, customer):
    """A ticket of Zendesk's export. Its subject is some words of its longest message."""
    comments = [
        {"id": number * 100_000 + i, "author_id": 1 if i % 2 else customer, "public": True, "body": m["content"],
         "created_at": (start + timedelta(seconds=20 * i)).isoformat() + "Z"} for i, m in enumerate(messages)]
    subject = " ".join(max((m["content"] for m in messages[:6]), key=len).split()[:5])[:60]
    return {"id": number, "url": f"https://example.zendesk.com/api/v2/tickets/{number}.json", "requester_id": customer, "subject": subject,
            "brand_id": customer % 3, "status": ("open", "solved", "closed", "closed")[number % 4], "comments": comments}


def helpdesk(corpus, folder):
    """Tickets an hour apart, five for each customer, until the export is as large as the corpus."""
    folder, size, first = Path(folder), Path(corpus).stat().st_size, datetime(2000, 1, 1)
    customers, queries = max(size // 50_000, 2), []
    with open(folder / "tickets.jsonl", "wb") as export, open(folder / "night.jsonl", "wb") as night:
        owners = set()
        for n, c in enumerate(read(corpus), 1):
            customer, messages, start = 1000 + dice.randrange(customers), c["messages"], first + timedelta(hours=n)
            owners.add(customer)
            export.write(line(ticket(n, messages, start, customer)))
            if n % 200 == 1:
                night.write(line(ticket(n, messages + messages[:6], start, customer)))
            elif n % 200 == 2:
                night.write(line(ticket(10**7 + n, messages, datetime(2026, 1, 1), 1000 + dice.randrange(customers))))
            elif n in (3, 4, 5):
                queries.append(" ".join(max((m["content"] for m in messages), key=len).split()[:6])[:60])
            if export.tell() >= size:
                break
    (folder / "many.ids").write_text("\n".join(map(str, dice.sample(sorted(owners), min(200, len(owners))))) + "\n", "utf-8")
    (folder / "facts.txt").write_text("\n".join([(first + timedelta(hours=2 + n * 0.003)).isoformat(timespec="seconds"), *queries]), "utf-8")


def as_mail(messages):
    """Each message gets a signature, and quotes the one before."""
    mails, quote = [], ""
    for m in messages:
        own = f"Hello,\n\n{m['content']}\n\nBest regards,\nSam Example\nExample Ltd | +44 20 7946 0000"
        mails.append({"role": m["role"], "content": own + quote})
        quote = "\n\nOn Mon, 2 Mar 2026 at 09:00, Sam <sam@example.com> wrote:\n> " + own.replace("\n", "\n> ")
    return mails


def containers(conversations, folder):
    """The same text in each container and shape."""
    folder.mkdir()
    write(folder / "chats.jsonl.gz", conversations, lambda path, mode: gzip.open(path, mode, 6))
    write(folder / "chats.jsonl.zst", conversations, lambda path, _: pa.CompressedOutputStream(str(path), "zstd"))
    (folder / "array.json").write_bytes(orjson.dumps(conversations))
    with zipfile.ZipFile(folder / "chats.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chats.jsonl", b"".join(map(line, conversations)))
    (folder / "1000-files").mkdir()
    for i in range(min(1000, len(conversations))):
        write(folder / "1000-files" / f"{i:03}.jsonl", conversations[i::1000])
    pq.write_table(pa.Table.from_pylist(conversations), folder / "chats.parquet", compression="zstd")
    write(folder / "sharegpt.jsonl", (
        {"id": c["id"], "conversations": [{"from": m["role"], "value": m["content"]} for m in c["messages"]]} for c in conversations))
    write(folder / "timed.jsonl", (
        {"id": c["id"], "customer": f"c{n // 5}", "messages": [m | {"timestamp": time_of(i)} for i, m in enumerate(c["messages"])]}
        for n, c in enumerate(conversations)))

    write(folder / "zendesk.jsonl", (ticket(n, c["messages"], datetime(2026, 1, 1), 1000 + n // 5) for n, c in enumerate(conversations, 1)))

    rows = [{"conversation_id": c["id"], "timestamp": time_of(i), **m} for c in conversations for i, m in enumerate(c["messages"])]
    write(folder / "rows.jsonl", rows)
    pq.write_table(pa.Table.from_pylist(rows), folder / "rows.parquet", compression="zstd")
    with open(folder / "rows.csv", "w", newline="", encoding="utf-8") as file:
        sheet = csv.DictWriter(file, list(rows[0]))
        sheet.writeheader()
        sheet.writerows(rows)
    dice.shuffle(rows)
    write(folder / "rows-shuffled.jsonl", rows)


def fill(path, size, histories):
    """Write the histories as conversations, over again if need be, until the file has about this size."""
    with open(path, "wb") as file:
        for n, messages in enumerate(itertools.cycle(histories)):
            file.write(line({"id": f"c{n}", "messages": messages}))
            if file.tell() >= size:
                return


def is_chinese(messages):
    opening = "".join(m["content"] for m in messages[:6])
    return len(HAN.findall(opening)) > len(opening) / 2 and not KANA.search(opening)


def texts(conversations, size, folder):
    """Other text, or the same text cut otherwise, in files of the corpus's size."""
    folder.mkdir()
    messages = [m for c in conversations for m in c["messages"]]
    if chinese := [c["messages"] for c in conversations if is_chinese(c["messages"])]:
        fill(folder / "chinese-only.jsonl", size, chinese)
    fill(folder / "e-mail-tickets.jsonl", size, map(as_mail, itertools.batched(messages, 6)))
    fill(folder / "2-turn-conversations.jsonl", size, itertools.batched(messages, 2))
    fill(folder / "100000-turn-conversations.jsonl", size, itertools.batched(messages, 100_000))
    long = [{"role": run[0]["role"], "content": "\n".join(m["content"] for m in run)} for run in itertools.batched(messages, 300)]
    fill(folder / "messages-300-times-as-long.jsonl", size, itertools.batched(long, 30))


def wide(corpus, folder):
    folder = Path(folder)
    conversations = [
        {"id": str(c["id"]), "messages": [{"role": m["role"], "content": m["content"] or ""} for m in c["messages"]]} for c in read(corpus)]
    containers(conversations, folder / "containers")
    texts(conversations, Path(corpus).stat().st_size, folder / "texts")
    # Commands on one conversation get a long one, and some of its words to look for.
    subject = sorted(conversations, key=lambda c: len(c["messages"]))[len(conversations) * 99 // 100]
    words = max((m["content"] for m in subject["messages"]), key=len).split()[:6]
    (folder / "subject.txt").write_text(f"{subject['id']}\n{' '.join(words)[:60]}", "utf-8")


if __name__ == "__main__":
    {"scale": scale, "update": update, "helpdesk": helpdesk, "wide": wide}[sys.argv[1]](*sys.argv[2:])
