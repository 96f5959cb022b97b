from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from delegation.agents import importer
from delegation.agents.decisions import issue_credential, revoke_credential
from delegation.agents.forms import CredentialForm, MemoryFileForm
from delegation.agents.selectors import credentials_of
from loomworks.errors import Conflict, Invalid, TooLarge
from loomworks.record.access import Access, Right
from loomworks.web.pages import absolute_url, paginate, project_page


@never_cache
@project_page(Right.MANAGE, "GET", "POST")
def credentials(request: HttpRequest, access: Access) -> HttpResponse:
    form, issued, token = CredentialForm(request.POST or None), None, ""
    if form.is_valid():
        try:
            issued, token = issue_credential(engagement=access.engagement, actor=access.actor, **form.cleaned_data)
        except Conflict as repeat:
            messages.info(request, repeat.detail)
            return redirect(request.path)
        form = CredentialForm()
    context = {
        "access": access,
        "form": form,
        "issued": issued,
        "token": token,
        "mcp_url": absolute_url(request, reverse("agents:mcp")),
        "page": paginate(request, credentials_of(engagement=access.engagement)),
    }
    return render(request, "agents/credentials.html", context)


@project_page(Right.MANAGE, "POST")
def revoke(request: HttpRequest, access: Access, credential_id: UUID) -> HttpResponse:
    credential = revoke_credential(engagement=access.engagement, actor=access.actor, credential_id=credential_id)
    messages.success(request, f"The token of {credential} no longer works.")
    return redirect("agents:credentials", access.engagement.id)


@project_page(Right.ADD, "GET", "POST")
def import_memory(request: HttpRequest, access: Access) -> HttpResponse:
    form = MemoryFileForm(request.POST, request.FILES) if request.method == "POST" else MemoryFileForm()
    imported = None
    if form.is_valid():
        try:
            imported = importer.import_memories(engagement=access.engagement, actor=access.actor, **form.cleaned_data)
        except (Invalid, TooLarge) as refusal:
            form.add_error("file", refusal.detail)
    context = {"access": access, "form": form, "imported": imported, "most": importer.MOST_MEMORIES}
    return render(request, "agents/import.html", context, status=400 if form.errors else 200)
