"""The only module that imports the Anthropic SDK. It loads on first use, so keyless processes start fast."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.conf import settings
from pydantic import BaseModel

from loomworks.inference.gateway.failures import FailureKind, ModelFailure

if TYPE_CHECKING:
    import anthropic

logger = logging.getLogger(__name__)

STATUS_FAILURES = {
    401: FailureKind.AUTH,
    402: FailureKind.AUTH,
    403: FailureKind.AUTH,
    408: FailureKind.TIMEOUT,
    429: FailureKind.RATE,
    504: FailureKind.TIMEOUT,
}
TOKEN_COUNTS = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_read_tokens": "cache_read_input_tokens",
    "cache_write_tokens": "cache_creation_input_tokens",
}


@dataclass(frozen=True)
class RawReply:
    text: str
    stop_reason: str | None
    tokens: dict[str, int]


@lru_cache(maxsize=1)
def sdk_client(api_key: str, base_url: str | None) -> "anthropic.Anthropic":
    import anthropic  # noqa: PLC0415

    # The SDK's own retries obey Retry-After without a cap, so `calls` does the retrying.
    return anthropic.Anthropic(api_key=api_key, base_url=base_url, max_retries=0)


def send(*, model: str, system: str, prompt: str, schema: type[BaseModel], timeout: float, max_tokens: int) -> RawReply:
    import anthropic  # noqa: PLC0415

    try:
        message = sdk_client(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL or None).messages.create(
            model=model,
            max_tokens=max_tokens,
            system=[{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            messages=[{"role": "user", "content": prompt}],
            output_config={"format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)}},
            timeout=timeout,
        )
    except anthropic.APITimeoutError as error:
        raise ModelFailure(FailureKind.TIMEOUT) from error
    except anthropic.APIConnectionError as error:
        raise ModelFailure(FailureKind.UNREACHABLE) from error
    except anthropic.APIStatusError as error:
        logger.warning("The model service answered %s for %s", error.status_code, model)
        otherwise = FailureKind.OVERLOADED if error.status_code >= 500 else FailureKind.REJECTED
        wait = error.response.headers.get("retry-after", "")
        kind = STATUS_FAILURES.get(error.status_code, otherwise)
        raise ModelFailure(kind, retry_after=float(wait) if wait.isdecimal() else None) from error
    except (anthropic.AnthropicError, ValueError) as error:
        raise ModelFailure(FailureKind.INVALID) from error
    return _raw_reply(message)


def _raw_reply(message: Any) -> RawReply:
    """The SDK does not validate replies, and a proxy may answer 200 with anything at all."""
    try:
        text = "".join(block.text for block in message.content if block.type == "text")
        tokens = {ours: max(0, int(getattr(message.usage, theirs, 0) or 0)) for ours, theirs in TOKEN_COUNTS.items()}
        return RawReply(text=text, stop_reason=message.stop_reason, tokens=tokens)
    except (AttributeError, TypeError, ValueError) as error:
        raise ModelFailure(FailureKind.INVALID) from error
