from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from loomworks.jobs.actions import retry_job
from loomworks.jobs.selectors import get_job
from loomworks.record.access import Access, Right
from loomworks.web.pages import is_htmx, project_page

STATUS_PARTIAL = "partials/job.html"


@project_page(Right.READ)
def status(request: HttpRequest, access: Access, job_id: UUID) -> HttpResponse:
    job = get_job(engagement=access.engagement, job_id=job_id)
    response = render(request, STATUS_PARTIAL, {"job": job, "access": access})
    return response if job.is_active else trigger_client_event(response, "job-finished")


@project_page(Right.ADD, "POST")
def retry(request: HttpRequest, access: Access, job_id: UUID) -> HttpResponse:
    job = get_job(engagement=access.engagement, job_id=job_id)
    retry_job(engagement=access.engagement, job=job, actor=access.actor)
    return (
        render(request, STATUS_PARTIAL, {"job": job, "access": access})
        if is_htmx(request)
        else redirect(job.url or "/")
    )
