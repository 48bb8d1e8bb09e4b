"""An assistant that remembers: the official OpenAI client, with `dogear serve` as its memory.

usage: python3 openai_loop.py DOGEAR_URL ID MODEL QUESTION        (pip install openai)

The client reads OPENAI_API_KEY and OPENAI_BASE_URL. If the server has a token, set DOGEAR_TOKEN.
"""
import json
import os
import sys
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from openai import OpenAI

ROUNDS = 5
server, conversation, model, question = sys.argv[1:]


def dogear(route, body=None):
    # Your code names the conversation, never the model.
    url = f"{server}/v1/{route}?" + urlencode({"conversation": conversation, "missing_ok": "true"})
    headers = {"Authorization": "Bearer " + os.environ.get("DOGEAR_TOKEN", ""), "Content-Type": "application/json"}
    with urlopen(Request(url, body, headers)) as reply:
        return json.load(reply)


request = dogear("context")
request["messages"].append({"role": "user", "content": question})

client = OpenAI()
for done in range(ROUNDS + 1):
    choice = "auto" if done < ROUNDS else "none"
    message = client.chat.completions.create(model=model, tool_choice=choice, **request).choices[0].message
    if not message.tool_calls:
        break
    request["messages"].append(message)
    for call in message.tool_calls:
        recalled = dogear("recall", call.function.arguments.encode())
        request["messages"].append({"role": "tool", "tool_call_id": call.id, "content": recalled["text"]})

print(message.content)
