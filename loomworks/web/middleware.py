import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from loomworks.disk import DISK_FULL, is_disk_full
from loomworks.errors import Refusal
from loomworks.ratelimits import check_rate
from loomworks.record.visibility import viewing_as
from loomworks.text import refuse_unstorable
from loomworks.web.errors import JSON_PREFIXES, error_response
from loomworks.web.pages import actor_of, is_htmx

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]
POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def client_address(request: HttpRequest) -> str:
    """Each of our proxies appends one address to X-Forwarded-For. Any before those is the client's own claim."""
    hops = [*filter(None, request.headers.get("X-Forwarded-For", "").split(",")), request.META.get("REMOTE_ADDR", "")]
    return hops[max(0, len(hops) - 1 - settings.PROXIES)].strip()


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def htmx_redirects(get_response: Handler) -> Handler:
    """A redirect moves the whole page, rather than being swapped into a part of it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if is_htmx(request) and response.status_code in (302, 303):
            response["HX-Redirect"] = response["Location"]
            response.status_code = 200
        return response

    return middleware


def unstored_pages(get_response: Handler) -> Handler:
    """Back would otherwise show a page as it once was, even after its reader has signed out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


def personal_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(request.user, "time_zone", "UTC")):
            return get_response(request)

    return middleware


def signed_in_viewer(get_response: Handler) -> Handler:
    """A request with a token is its bearer's, whoever else is signed in to the same browser."""

    def middleware(request: HttpRequest) -> HttpResponse:
        has_token = request.headers.get("Authorization", "").lower().startswith("bearer ")
        with viewing_as(actor_of(request) if request.user.is_authenticated and not has_token else None):
            return get_response(request)

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    """Refuses what no view should see, and shows any view's refusal."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, path: dict[str, Any]) -> HttpResponse | None:
        is_page = not request.path.startswith(JSON_PREFIXES)
        try:
            refuse_unstorable(request.path, name="The address")
            for fields in (request.GET, request.POST) if is_page else (request.GET,):
                for _, values in fields.lists():
                    refuse_unstorable("".join(values), name="The text")
            if is_page and request.user.is_authenticated:
                check_rate("person", request.user.pk)
            elif is_page and request.method == "POST":
                check_rate("anonymous", client_address(request))
        except Refusal as refusal:
            return self.process_exception(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return error_response(request, status=error.status, code=error.code, detail=error.detail)
        if is_disk_full(error):
            logger.exception("The disk is full.", exc_info=error)
            return error_response(request, status=507, code="disk_full", detail=DISK_FULL)
        if isinstance(error, OperationalError | InterfaceError):
            logger.exception("The database is not answering.", exc_info=error)
            detail = "The database is not answering. Try again in a moment."
            return error_response(request, status=503, code="database_unavailable", detail=detail)
        return None
