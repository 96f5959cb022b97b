from urllib.parse import urlsplit
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from loomworks.record.access import Access, Right
from loomworks.web.pages import is_htmx, person_of, project_page, valid_data
from rooms.memory.moments import position_at
from rooms.memory.search.forms import PREFIX, FilterForm
from rooms.memory.search.selectors import Filters, related_notes, search_everywhere, search_notes
from rooms.memory.selectors import current_version, get_assertion

RESULTS_SHOWN = 20


@vary_on_headers("HX-Request", "HX-Target")
@project_page(Right.READ)
def results(request: HttpRequest, access: Access) -> HttpResponse:
    """The Memory room swaps in the fragment as the person types; opened directly, it is a page."""
    words, moment = request.GET.get("q", ""), request.GET.get("as_of", "").strip()
    form = FilterForm(request.GET, engagement=access.engagement)
    chosen = valid_data(form)
    as_of = position_at(access.engagement, moment) if moment else None
    context = {"access": access, "q": words, "as_of": as_of, "form": form, "filtered": any(chosen.values())}
    if words.strip():
        filters = Filters(**chosen, as_of=as_of)
        context["found"] = search_notes(
            engagement=access.engagement, query=words, limit=RESULTS_SHOWN, filters=filters, typing=words[-1] != " "
        )
    only_hits = request.headers.get("HX-Target") == "hits"
    template = "hits" if only_hits else "results" if is_htmx(request) else "page"
    response = render(request, f"search/{template}.html", context)
    if page := request.headers.get("HX-Current-URL"):
        response["HX-Replace-Url"] = _address(page, request.GET if words.strip() else QueryDict())
    return response


def _address(page: str, search: QueryDict) -> str:
    """The page that is open, with this search in place of its last, so that Back and a shared link keep it."""
    parts = urlsplit(page)
    query = QueryDict(parts.query, mutable=True)
    for name in ("q", *(f"{PREFIX}-{name}" for name in FilterForm.base_fields)):
        query.pop(name, None)
        if search.get(name):
            query[name] = str(search[name])
    return f"/{parts.path.lstrip('/')}?{query.urlencode()}".rstrip("?")


@vary_on_headers("HX-Request")
@require_safe
def everywhere(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "")
    context: dict[str, object] = {"q": words, "everywhere": True}
    if words.strip():
        context["found"] = search_everywhere(
            person=person_of(request), query=words, limit=RESULTS_SHOWN, typing=words[-1] != " "
        )
    return render(request, "search/hits.html" if is_htmx(request) else "search/everywhere.html", context)


@project_page(Right.READ)
def related(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    version = current_version(get_assertion(engagement=access.engagement, assertion_id=assertion_id))
    return render(
        request, "search/related.html", {"notes": related_notes(engagement=access.engagement, version=version)}
    )
