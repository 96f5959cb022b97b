"""A model hub on loopback, which serves one tiny BERT with random weights under every name."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from safetensors.numpy import save

WIDTH, COMMIT = 16, "c" * 40


def tiny_model(tokenizer):
    shapes = {"embeddings.word_embeddings": 30522, "embeddings.position_embeddings": 512}
    shapes["embeddings.token_type_embeddings"] = 2
    parts = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense")
    shapes |= {f"encoder.layer.0.{part}": WIDTH for part in (*parts, "intermediate.dense", "output.dense")}
    random = np.random.default_rng(0)
    weights = {f"{name}.weight": random.normal(size=(rows, WIDTH)) for name, rows in shapes.items()}
    weights |= {f"{name}.bias": np.zeros(WIDTH) for name in shapes if name.startswith("encoder")}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 512, "type_vocab_size": 2}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": tokenizer,
        "model.safetensors": save({name: values.astype(np.float32) for name, values in weights.items()}),
    }


class MockHub(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.requests = files, []
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        body = self.server.files.get(self.path.rpartition("/")[2], b"")
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header(*(("ETag", hashlib.sha256(body).hexdigest()) if body else ("X-Error-Code", "EntryNotFound")))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    do_POST = do_GET

    def log_message(self, *details):
        pass
