"""Turning a model's text into a validated value."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from loomworks.inference.gateway.failures import FailureKind, ModelFailure
from loomworks.text import UNSTORABLE

Schema = TypeVar("Schema", bound=BaseModel)

CODE_FENCE = re.compile(r"\A```[a-zA-Z]*\s*(.*?)\s*```\Z", re.DOTALL)
STOP_FAILURES = {
    "refusal": FailureKind.REFUSAL,
    "max_tokens": FailureKind.CUT_OFF,
    "model_context_window_exceeded": FailureKind.CUT_OFF,
}


def read_reply(*, text: str, stop_reason: str | None, schema: type[Schema]) -> Schema:
    if stop_reason != "end_turn":
        raise ModelFailure(STOP_FAILURES.get(stop_reason or "", FailureKind.INVALID))
    text = text.strip()
    if not text:
        raise ModelFailure(FailureKind.EMPTY)
    if fenced := CODE_FENCE.match(text):
        text = fenced[1]
    try:
        data = _storable(json.loads(text))
        try:
            return schema.model_validate(data)
        except ValidationError as error:
            return schema.model_validate(_with_choices_recased(data, error))
    except (ValueError, RecursionError) as error:
        raise ModelFailure(FailureKind.INVALID) from error


def _storable(value: Any) -> Any:
    """Replace what a database would refuse: NUL, and half a surrogate pair."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {key: _storable(item) for key, item in value.items()}
    return value


def _with_choices_recased(data: Any, error: ValidationError) -> Any:
    """The service may change the case of an enum's value, so match such values without regard to case."""
    for problem in error.errors():
        if problem["type"] not in ("enum", "literal_error") or not isinstance(problem["input"], str):
            continue
        choices = {choice.casefold(): choice for choice in re.findall(r"'([^']*)'", problem["ctx"]["expected"])}
        try:
            holder = data
            for step in problem["loc"][:-1]:
                holder = holder[step]
            holder[problem["loc"][-1]] = choices[problem["input"].casefold()]
        except (LookupError, TypeError):
            continue
    return data
