"""Every way in which a model call gives no usable answer."""

from enum import StrEnum


class FailureKind(StrEnum):
    NO_KEY = "no_key"
    NOT_TRUSTED = "not_trusted"
    ALLOWANCE_SPENT = "allowance_spent"
    BUSY = "busy"
    AUTH = "auth"
    BILLING = "billing"
    SPEND_LIMIT = "spend_limit"
    UNKNOWN_MODEL = "unknown_model"
    WRONG_ADDRESS = "wrong_address"
    TOO_LONG = "too_long"
    RATE = "rate"
    OVERLOADED = "overloaded"
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    REJECTED = "rejected"
    REFUSAL = "refusal"
    CUT_OFF = "cut_off"
    EMPTY = "empty"
    INVALID = "invalid"


# The server's own words, safe to show: nothing that the model or its host said is passed on.
MESSAGES = {
    FailureKind.NO_KEY: "No model key is set.",
    FailureKind.NOT_TRUSTED: "This server uses its model only for work that it can check.",
    FailureKind.ALLOWANCE_SPENT: "Your model allowance for this month is spent.",
    FailureKind.BUSY: "The model is busy with other requests.",
    FailureKind.AUTH: "The model service refused this server's key.",
    FailureKind.BILLING: "The model service reports a billing fault on this server's account.",
    FailureKind.SPEND_LIMIT: "This server's account has reached its spend limit at the model service.",
    FailureKind.UNKNOWN_MODEL: "The model service has no model of the name that this server asked for.",
    FailureKind.WRONG_ADDRESS: "There is no model service at the address that this server was given.",
    FailureKind.TOO_LONG: "There was more text than the model can take at once.",
    FailureKind.RATE: "The model service is limiting requests.",
    FailureKind.OVERLOADED: "The model service is overloaded.",
    FailureKind.TIMEOUT: "The model took too long to answer.",
    FailureKind.UNREACHABLE: "The model service could not be reached.",
    FailureKind.REJECTED: "The model service rejected the request.",
    FailureKind.REFUSAL: "The model declined to answer.",
    FailureKind.CUT_OFF: "The model's answer was cut off.",
    FailureKind.EMPTY: "The model's answer was empty.",
    FailureKind.INVALID: "The model's answer was not in the form asked for.",
}
STATUS_FAILURES = {
    200: FailureKind.OVERLOADED,  # An error in the middle of a stream.
    401: FailureKind.AUTH,
    402: FailureKind.BILLING,
    403: FailureKind.AUTH,
    404: FailureKind.UNKNOWN_MODEL,
    408: FailureKind.TIMEOUT,
    429: FailureKind.RATE,
    504: FailureKind.TIMEOUT,
}
# What whoever runs the server should look into, as against one poor answer.
SERVICE_FAULTS = {
    *STATUS_FAILURES.values(),
    FailureKind.SPEND_LIMIT,
    FailureKind.UNREACHABLE,
    FailureKind.REJECTED,
    FailureKind.WRONG_ADDRESS,
    FailureKind.TOO_LONG,
}


def refusal_by_service(*, status: int, code: str, message: str, is_elsewhere: bool) -> FailureKind:
    """A limit that the account set itself, and an empty balance, are plain 400s that only their words tell apart."""
    if "spend_limit" in code or "API usage limits" in message:
        return FailureKind.SPEND_LIMIT
    if "billing" in code or "credit balance" in message:
        return FailureKind.BILLING
    if "context_size" in code or "prompt is too long" in message or status == 413:
        return FailureKind.TOO_LONG
    if status == 404 and is_elsewhere and "model" not in message.lower():
        return FailureKind.WRONG_ADDRESS
    return STATUS_FAILURES.get(status, FailureKind.OVERLOADED if status >= 500 else FailureKind.REJECTED)


class ModelFailure(Exception):
    """Callers catch this, fall back to their keyless method, and may show `message`."""

    def __init__(self, kind: FailureKind, message: str = "", *, retry_after: float | None = None) -> None:
        self.kind = kind
        self.message = message or MESSAGES[kind]
        self.retry_after = retry_after
        super().__init__(self.message)
