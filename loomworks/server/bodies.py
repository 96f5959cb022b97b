"""What WSGI leaves undone about a request's body."""

import json
from collections.abc import Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

BLOCK = 2**16
MOST_DRAINED = 2**29


def with_whole_bodies(application: WSGIApplication) -> WSGIApplication:
    """Django reads only as much as Content-Length gives, so a chunked body would be empty."""

    def whole(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        incoming, limit = environ["wsgi.input"], settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        try:
            if "chunked" not in environ.get("HTTP_TRANSFER_ENCODING", "").lower():
                return application(environ, start_response)
            with SpooledTemporaryFile(2**20) as body:
                while body.tell() <= limit and (block := incoming.read(BLOCK)):
                    body.write(block)
                if body.tell() > limit:
                    return _too_large(start_response, limit)
                environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
                body.seek(0)
                return application(environ, start_response)
        finally:
            _drain(incoming)

    return whole


def _too_large(start_response: StartResponse, limit: int) -> list[bytes]:
    detail = f"A request with no Content-Length may be at most {limit // 2**20} MB."
    start_response("413 Content Too Large", [("Content-Type", "application/json")])
    return [json.dumps({"code": "too_large", "detail": detail}).encode()]


def _drain(incoming: IO[bytes]) -> None:
    """A client that is still sending when the connection closes sees a broken pipe, and never our refusal."""
    with suppress(OSError):
        for _ in range(MOST_DRAINED // BLOCK):
            if not incoming.read(BLOCK):
                return
