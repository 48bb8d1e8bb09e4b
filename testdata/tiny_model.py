"""Write a GGUF model small enough to make on the spot, so that tests can run llama.cpp's real server.

usage: python3 tiny_model.py OUTPUT.gguf        (needs the gguf and numpy packages)

Its weights are random and its tokens are single characters, so its words are noise. What the
server does with it is real: JSON held to a schema, token counts, finish reasons, overflow errors.
"""
import string
import sys

import gguf
import numpy as np

WIDTH, HIDDEN = 64, 128
Kind = gguf.TokenType

tokens = [("<unk>", Kind.UNKNOWN), ("<s>", Kind.CONTROL), ("</s>", Kind.CONTROL)]
tokens += [(f"<0x{byte:02X}>", Kind.BYTE) for byte in range(256)]
tokens += [(char, Kind.NORMAL) for char in "\u2581" + string.ascii_letters + string.digits + string.punctuation]
index = {text: i for i, (text, _) in enumerate(tokens)}

dice = np.random.default_rng(1)


def noise(rows, columns, scale=0.02):
    return dice.normal(0, scale, (rows, columns)).astype(np.float32)


# Every embedding has a large first component, so the output's first column is a fixed taste for
# each token. Letters and the closing quote lead: strings are then short words, and lists fill up.
embedding = noise(len(tokens), WIDTH, 0.1)
embedding[:, 0] = 1
output = noise(len(tokens), WIDTH, 0.01)
for characters, taste in [(string.ascii_lowercase, 1.0), ('"', 1.04), (",", 0.6), ("]}", 0.3)]:
    for char in characters:
        output[index[char], 0] = taste

tensors = {"token_embd": embedding, "output": output, "blk.0.ffn_down": noise(WIDTH, HIDDEN)}
tensors |= {f"blk.0.ffn_{name}": noise(HIDDEN, WIDTH) for name in ("gate", "up")}
tensors |= {f"blk.0.attn_{name}": noise(WIDTH, WIDTH) for name in ("q", "k", "v", "output")}
tensors |= {name: np.ones(WIDTH, np.float32) for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm")}

model = gguf.GGUFWriter(sys.argv[1], "llama")
model.add_context_length(32768)
model.add_embedding_length(WIDTH)
model.add_feed_forward_length(HIDDEN)
model.add_block_count(1)
model.add_head_count(2)
model.add_layer_norm_rms_eps(1e-5)
model.add_tokenizer_model("llama")
model.add_token_list([text for text, _ in tokens])
model.add_token_types([kind for _, kind in tokens])
model.add_token_scores([0.0] * len(tokens))
model.add_chat_template("{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant: ")
for name, weights in tensors.items():
    model.add_tensor(f"{name}.weight", weights)
model.write_header_to_file()
model.write_kv_data_to_file()
model.write_tensors_to_file()
model.close()
