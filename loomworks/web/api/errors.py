"""Every API error is `{code, detail}`."""

from collections.abc import Iterator
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response

from loomworks.errors import Refusal

MOST_FIELDS_NAMED = 5


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        status, code, detail = error.status, error.code, error.detail
    elif isinstance(error, ValidationError):
        status, code, detail = 400, "invalid", " ".join(list(_field_errors(error.detail))[:MOST_FIELDS_NAMED])
    elif isinstance(error, APIException):
        status, code, detail = error.status_code, error.default_code, str(error.detail)
    else:
        return None
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}}.get(status)
    # The detail may quote bad input, and half a surrogate pair cannot be sent.
    return Response({"code": code, "detail": detail.encode(errors="replace").decode()}, status=status, headers=headers)


def _field_errors(detail: Any, place: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _field_errors(inner, place if name == "non_field_errors" else f"{place}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _field_errors(inner, place if isinstance(inner, str) else f"{place}[{index}]")
    else:
        yield f"{place}: {detail}" if place else str(detail)
