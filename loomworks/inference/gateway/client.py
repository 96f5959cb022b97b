"""The only module that imports the Anthropic SDK. It loads on first use, so keyless processes start fast."""

import time
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

import httpx2
from django.conf import settings
from pydantic import BaseModel

from loomworks.addresses import is_loopback
from loomworks.inference.gateway.failures import FailureKind, ModelFailure, refusal_by_service
from loomworks.inference.gateway.models import Usage
from loomworks.inference.gateway.prompts import form_of
from loomworks.inference.gateway.setup import is_own_model

if TYPE_CHECKING:
    import anthropic

TOKEN_COUNTS = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}
CHARACTERS_PER_TOKEN = 4
NO_KEY = "none"  # The SDK insists on one, and would otherwise look for other credentials to send.
SILENCES_IN_A_STREAM = 5  # A model that repeats itself is never silent, so the whole reply has a limit too.
_models_without_effort: set[str] = set()


@dataclass(frozen=True, kw_only=True)
class Request:
    model: str
    system: str
    prompt: str
    schema: type[BaseModel]
    effort: Literal["low", "medium"]
    stream: bool
    timeout: float
    max_tokens: int


@dataclass(frozen=True)
class RawReply:
    text: str
    stop_reason: str | None


@lru_cache(maxsize=1)
def sdk_client(api_key: str, base_url: str | None) -> "anthropic.Anthropic":
    import anthropic  # noqa: PLC0415

    options: dict[str, Any] = {}
    if base_url and is_loopback(httpx2.URL(base_url).host):  # Notes meant for this machine must not go to a proxy.
        options["http_client"] = httpx2.Client(trust_env=False)
    # The SDK's own retries obey Retry-After without a cap, so `calls` does the retrying.
    return anthropic.Anthropic(api_key=api_key or NO_KEY, base_url=base_url, max_retries=0, **options)


def send(request: Request, usage: Usage) -> RawReply:
    """Fills in `usage` as far as the exchange gets: the service bills for a request that we gave up on."""
    import anthropic  # noqa: PLC0415

    try:
        return _exchange(request, usage)
    except (anthropic.APITimeoutError, httpx2.TimeoutException) as error:
        if not usage.tokens and not isinstance(error.__cause__, httpx2.ConnectTimeout):
            usage.input_tokens = len(request.system + request.prompt) // CHARACTERS_PER_TOKEN
        raise ModelFailure(FailureKind.TIMEOUT) from error
    except (anthropic.APIConnectionError, httpx2.TransportError) as error:
        raise ModelFailure(FailureKind.UNREACHABLE) from error
    except anthropic.APIStatusError as error:
        message = str(error.api_message or "")
        if error.status_code == 400 and "effort" in message and request.model not in _models_without_effort:
            _models_without_effort.add(request.model)  # Older models refuse the parameter.
            return send(request, usage)
        usage.request_id, usage.cause = (error.request_id or "")[:100], _cause(error, message, request.prompt)
        wait = error.response.headers.get("retry-after", "")
        code, is_elsewhere = str(error.error_code or error.type or ""), bool(settings.ANTHROPIC_BASE_URL)
        kind = refusal_by_service(status=error.status_code, code=code, message=message, is_elsewhere=is_elsewhere)
        raise ModelFailure(kind, retry_after=float(wait) if wait.isdecimal() else None) from error
    # The SDK does not validate replies, and a proxy may answer 200 with anything at all.
    except (anthropic.AnthropicError, AssertionError, AttributeError, RuntimeError, TypeError, ValueError) as error:
        raise ModelFailure(FailureKind.INVALID) from error


def _exchange(request: Request, usage: Usage) -> RawReply:
    import anthropic  # noqa: PLC0415

    messages = sdk_client(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL or None).messages
    form = {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
    effort = {} if request.model in _models_without_effort else {"effort": request.effort}
    arguments: dict[str, Any] = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": [{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": request.prompt}],
        "output_config": {"format": form, **effort},
        "timeout": request.timeout,
    }
    if is_own_model():
        # llama.cpp passes over the schema without a word, and closes a streamed connection that it said it would keep.
        arguments["messages"][0]["content"] += f"\n\n{form_of(request.schema)}"
        arguments["extra_headers"] = {"Connection": "close"}
    if request.stream:
        message = _streamed(messages.stream(**arguments), usage, seconds=SILENCES_IN_A_STREAM * request.timeout)
    else:
        message = messages.create(**arguments)
    _count(message, usage)
    return RawReply("".join(block.text for block in message.content if block.type == "text"), message.stop_reason)


def _streamed(opening: Any, usage: Usage, *, seconds: float) -> Any:
    characters, deadline = 0, time.monotonic() + seconds
    with opening as stream:
        for event in stream:
            if time.monotonic() > deadline:
                raise ModelFailure(FailureKind.TIMEOUT)
            if event.type == "message_start":
                _count(event.message, usage)
            elif event.type in ("text", "thinking"):
                characters += len(getattr(event, event.type))
                usage.output_tokens = characters // CHARACTERS_PER_TOKEN
        return stream.get_final_message()


def _count(message: Any, usage: Usage) -> None:
    for ours, theirs in TOKEN_COUNTS.items():
        setattr(usage, ours, max(0, int(getattr(message.usage, theirs, 0) or 0)))


def _cause(error: "anthropic.APIStatusError", message: str, prompt: str) -> str:
    """Staff read this, so the service's sentence is left out if it quotes what it was sent."""
    words = message[:200].split()
    quotes = any(" ".join(words[at : at + 3]) in prompt for at in range(len(words) - 2))
    name = f"{error.status_code} {error.error_code or error.type or 'error'}"
    return "".join(filter(str.isprintable, name if quotes or not words else f"{name}: {' '.join(words)}"))[:300]
