"""Check a body from `dogear context`, read from stdin, against its provider's own SDK types.

usage: python3 check_bodies.py openai|responses|anthropic|gemini
"""
import json
import sys
from collections.abc import Iterator

from pydantic import TypeAdapter

LIVE = {"role": "user", "content": "Hello again"}


def plain(value):
    """Pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, (list, Iterator)) else value


def check_typed_dict(params, body, messages="messages"):
    body[messages].append(LIVE)
    adapter = TypeAdapter(params)
    # Validation drops unknown keys, so a misspelt one shows as a difference.
    assert plain(adapter.validate_python(body)) == body, "the body has keys that the SDK does not know"


def openai(body):
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

    check_typed_dict(CompletionCreateParamsNonStreaming, body)


def responses(body):
    from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

    check_typed_dict(ResponseCreateParamsNonStreaming, body, "input")


def anthropic(body):
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

    check_typed_dict(MessageCreateParamsNonStreaming, body)


def gemini(body):
    from google.genai.types import GenerateContentConfig

    assert body.pop("contents") == []
    config = GenerateContentConfig.model_validate(body)
    assert config.tools[0].function_declarations[0].name == "recall"
    assert config.system_instruction.parts[0].text


{"openai": openai, "responses": responses, "anthropic": anthropic, "gemini": gemini}[sys.argv[1]](json.load(sys.stdin))
