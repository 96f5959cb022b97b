"""An error in the form that its reader expects: JSON, a notice's text, or a page."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from loomworks.web.pages import is_htmx

JSON_PREFIXES = ("/api/v1/", "/operator/", "/mcp")


def error_response(request: HttpRequest, *, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith(JSON_PREFIXES):
        return JsonResponse({"code": code, "detail": detail}, status=status)
    if is_htmx(request):
        return HttpResponse(detail, status=status, content_type="text/plain; charset=utf-8")
    context = {"status": status, "code": code, "message": detail}
    if status >= 500:  # The database may be what failed, so nothing may look up the person.
        return HttpResponse(render_to_string("error.html", context), status=status)
    return render(request, "error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    status, code, detail = 400, "bad_request", "The request was malformed, or named a host that LOOMWORKS_URL does not."
    if isinstance(exception, RequestDataTooBig):
        megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        status, code, detail = 413, "too_large", f"The request is over the limit of {megabytes} MB."
    if request.path.startswith(JSON_PREFIXES):
        return JsonResponse({"code": code, "detail": detail}, status=status)
    return HttpResponse(detail, status=status, content_type="text/plain; charset=utf-8")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, status=403, code="forbidden", detail="You do not have the right to do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, status=404, code="not_found", detail="There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    detail = f"Something went wrong on the server. Its log has the details, under {request.META.get('request_id')}."
    return error_response(request, status=500, code="server_error", detail=detail)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "This page is too old to send. Copy what you typed, reload it, and try again."
    return error_response(request, status=403, code="csrf", detail=detail)
