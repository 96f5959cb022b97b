from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from loomworks.web.pages import actor_of
from rooms.example.decisions import make_example


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    engagement = make_example(actor=actor_of(request))
    messages.info(request, "Try it: review the latest minutes, then look at Decisions, Actions and the Timeline.")
    return redirect("memory:room", engagement.id)
