from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from loomworks import disk
from loomworks.inference.local import EMBEDDER, model_status, pending_models
from loomworks.server.status import parts_for
from loomworks.web.pages import person_of


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    if disk.is_full():
        return JsonResponse({"code": "disk_full", "detail": disk.DISK_FULL}, status=503)
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"model_ready": model_status(EMBEDDER).ready, "models_pending": len(pending_models())})


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "server/status.html", {"parts": parts_for(person_of(request))})


@require_safe
def model_progress(request: HttpRequest) -> HttpResponse:
    return render(request, "server/models.html", {"pending": pending_models()})
