"""The `fake_model` fixture: a scripted Messages API behind the real SDK.

    fake_model.reply({"intent": "orient"})     # the next call gets this JSON (a str is sent as it is)
    fake_model.reply("{", stop_reason="max_tokens")
    fake_model.fail(529); fake_model.time_out()
    fake_model.always(lambda request: {...})   # once the script has run out; a plain value works too
    fake_model.requests, fake_model.prompts    # what the service received

A call with nothing scripted gets a 500, so the caller takes its keyless path.
"""

import json
from collections import deque

import httpx2
import pytest

from loomworks.inference.gateway.client import sdk_client

STREAM = {"Content-Type": "text/event-stream"}


class FakeModel:
    def __init__(self):
        self.requests = []
        self.timeouts = []
        self.pauses = []
        self._script = deque()
        self._otherwise = lambda request: _error(500, {})

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]

    def reply(self, value, *, stop_reason="end_turn", **usage):
        self._script.append(lambda request: _message(request, value, stop_reason, usage))

    def always(self, value):
        self._otherwise = lambda request: _message(request, value, "end_turn", {})

    def fail(self, status, headers=None, **error):
        self._script.append(lambda request: _error(status, headers, **error))

    def stall_after(self, text):
        """Streams this much, and then goes silent."""

        def chunks(request):
            yield from list(_events(_body(request, text, None, {})))[:-3]
            raise httpx2.ReadTimeout("silent")

        self._script.append(lambda request: httpx2.Response(200, content=chunks(request), headers=STREAM))

    def respond_with(self, response):
        self._script.append(lambda request: response)

    def time_out(self):
        self.raise_error(httpx2.ReadTimeout("too slow"))

    def raise_error(self, error):
        def step(request):
            raise error

        self._script.append(step)

    def handle(self, http_request):
        request = json.loads(http_request.content)
        self.requests.append(request)
        self.timeouts.append(http_request.extensions["timeout"]["read"])
        return (self._script.popleft() if self._script else self._otherwise)(request)


def _message(request, value, stop_reason, usage):
    body = _body(request, value, stop_reason, usage)
    if request.get("stream"):
        return httpx2.Response(200, content=b"".join(_events(body)), headers=STREAM)
    return httpx2.Response(200, json=body)


def _events(body):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()

    yield event("message_start", message=body | {"content": [], "stop_reason": None})
    for index, block in enumerate(body["content"]):
        kind = block["type"]
        yield event("content_block_start", index=index, content_block=block | {kind: ""})
        yield event("content_block_delta", index=index, delta={"type": f"{kind}_delta", kind: block[kind]})
        yield event("content_block_stop", index=index)
    yield event("message_delta", delta={"stop_reason": body["stop_reason"]}, usage=body["usage"])
    yield event("message_stop")


def _body(request, value, stop_reason, usage):
    value = value(request) if callable(value) else value
    text = value if isinstance(value, str) else json.dumps(value)
    return {
        "id": "msg_fake",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        # A thinking block comes first, as it may from the real service.
        "content": [{"type": "thinking", "thinking": "", "signature": "s"}, {"type": "text", "text": text}],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 10, "output_tokens": 5} | usage,
    }


def _error(status, headers, **error):
    body = {"type": "error", "error": {"type": "api_error", "message": "scripted"} | error}
    return httpx2.Response(status, json=body, headers=headers)


@pytest.fixture
def fake_model(settings, monkeypatch):
    import anthropic  # noqa: PLC0415

    fake = FakeModel()
    real_client = anthropic.Anthropic
    transport = httpx2.Client(transport=httpx2.MockTransport(fake.handle))
    settings.ANTHROPIC_API_KEY = "fake-key"
    sdk_client.cache_clear()
    monkeypatch.setattr(anthropic, "Anthropic", lambda **options: real_client(**options | {"http_client": transport}))
    monkeypatch.setattr("loomworks.inference.gateway.calls.pause", fake.pauses.append)
    # Notes are read in every test that holds one, and would use up its script.
    monkeypatch.setattr("rooms.memory.readings.keyed.is_trusted", lambda: False)
    yield fake
    sdk_client.cache_clear()
