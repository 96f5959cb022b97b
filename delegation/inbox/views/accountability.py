from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from delegation.inbox.accountability import count_unsessioned, explain, filtered_events
from delegation.inbox.forms import EventFilterForm
from loomworks.record.access import Access, Right
from loomworks.record.verification import verify_engagement
from loomworks.web.pages import paginate, project_page, valid_data

# Verifying reads the whole record, so a longer one is verified when somebody asks.
VERIFIED_UNASKED = 5_000


@project_page(Right.READ)
def accountability(request: HttpRequest, access: Access) -> HttpResponse:
    engagement = access.engagement
    form = EventFilterForm(request.GET, engagement=engagement)
    filters = valid_data(form)
    is_filtered = any(filters.values())
    events = filtered_events(engagement=engagement, **filters)
    page = paginate(request, events, count=None if is_filtered else engagement.position)
    context = {
        "access": access,
        "form": form,
        "is_filtered": is_filtered,
        "page": page,
        "acts": explain(page.rows),
        "unsessioned": count_unsessioned(engagement=engagement),
        "verify_at_once": engagement.position <= VERIFIED_UNASKED,
    }
    return render(request, "inbox/accountability.html", context)


@project_page(Right.READ)
def verdict(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "inbox/_verdict.html", {"verdict": verify_engagement(access.engagement)})
