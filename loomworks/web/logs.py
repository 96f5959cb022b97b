"""One JSON object per log line, with the request's id and never its text or tokens."""

import json
import logging
import re
import time
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.signals import got_request_exception
from django.http import HttpRequest, HttpResponse

logger = logging.getLogger("loomworks.request")
request_id: ContextVar[str] = ContextVar("request_id", default="")
EXTRA_FIELDS = ("method", "route", "status", "ms", "job")
SAFE_ID = re.compile(r"[A-Za-z0-9-]{8,64}")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in EXTRA_FIELDS if hasattr(record, name)},
        }
        if request_id.get():
            line["request_id"] = request_id.get()
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message can quote a note, so only its type and place are logged.
            line["error"] = repr(error) if settings.DEBUG else type(error).__name__
            line["trace"] = [f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)]
        return json.dumps(line)


class RequestLogMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        got_request_exception.connect(_log_crash)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        offered = request.headers.get("X-Request-ID", "")
        request.META["request_id"] = offered if SAFE_ID.fullmatch(offered) else uuid4().hex
        earlier, start = request_id.set(request.META["request_id"]), time.perf_counter()
        try:
            response = self.get_response(request)
            response["X-Request-ID"] = request_id.get()
            # The route's pattern, not the path or the query: those hold tokens and what people search for.
            route = request.resolver_match.route if request.resolver_match else None
            ms = round((time.perf_counter() - start) * 1000)
            logger.info(
                "request", extra={"method": request.method, "route": route, "status": response.status_code, "ms": ms}
            )
            return response
        finally:
            request_id.reset(earlier)


def _log_crash(**signal: Any) -> None:
    logger.exception("A request failed.")
