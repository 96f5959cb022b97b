from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, person_of, project_page, valid_data
from rooms.memory.readings.decisions.names import claim_name
from rooms.memory.registers.forms import NameForm
from rooms.memory.registers.names import owner_names


@project_page(Right.READ)
def names(request: HttpRequest, access: Access) -> HttpResponse:
    page = paginate(request, owner_names(access.engagement, person_of(request)))
    return render(request, "registers/names.html", {"access": access, "page": page})


@project_page(Right.ADD, "POST")
def claim(request: HttpRequest, access: Access) -> HttpResponse:
    said = valid_data(NameForm(request.POST))
    name = claim_name(engagement=access.engagement, actor=access.actor, **said)
    messages.success(request, f"You said that “{name}” is {'' if said['is_mine'] else 'not '}you.")
    return HttpResponse(headers={"HX-Refresh": "true"})
