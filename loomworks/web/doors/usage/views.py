from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from loomworks.inference.gateway.calls import has_model
from loomworks.inference.gateway.selectors import allowance_of, usage_by_purpose
from loomworks.web.pages import person_of


@require_safe
def usage(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    rows = [row | {"label": row["purpose"].replace("_", " ").capitalize()} for row in usage_by_purpose(person=person)]
    return render(
        request,
        "gateway/usage.html",
        {"allowance": allowance_of(person=person), "rows": rows, "has_model": has_model()},
    )
