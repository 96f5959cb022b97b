from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page
from rooms.memory.mailin import decisions, selectors


@never_cache
@project_page(Right.READ)
def page(request: HttpRequest, access: Access) -> HttpResponse:
    address = selectors.open_address(access.engagement) if selectors.takes_mail() else None
    context = {
        "access": access,
        "takes_mail": selectors.takes_mail(),
        "is_on": address is not None,
        "address": address if access.can_manage else None,
        "problem": selectors.standing_problem(address),
        "page": paginate(request, selectors.deliveries_to(access.engagement)),
    }
    return render(request, "mailin/page.html", context)


@project_page(Right.MANAGE, "POST")
def renew(request: HttpRequest, access: Access) -> HttpResponse:
    decisions.renew_address(engagement=access.engagement, actor=access.actor)
    return redirect("mailin:page", access.engagement.id)


@project_page(Right.MANAGE, "POST")
def close(request: HttpRequest, access: Access) -> HttpResponse:
    decisions.close_address(engagement=access.engagement, actor=access.actor)
    messages.success(request, "The project takes no more mail.")
    return redirect("mailin:page", access.engagement.id)
