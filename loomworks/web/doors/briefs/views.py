from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.record.access import Access, Right
from loomworks.teams.briefs import decisions
from loomworks.teams.briefs.parts import PARTS
from loomworks.teams.briefs.selectors import read_brief, seed_versions
from loomworks.teams.decisions.membership import refuse_personal
from loomworks.web.doors.briefs.forms import BriefForm
from loomworks.web.pages import paginate, project_page, valid_data


@project_page(Right.READ)
def brief(request: HttpRequest, access: Access) -> HttpResponse:
    refuse_personal(access.engagement)
    return render(request, "briefs/brief.html", _context(access))


@project_page(Right.READ)
def review(request: HttpRequest, access: Access) -> HttpResponse:
    """The findings alone, so that they can arrive while the person is typing."""
    return render(request, "briefs/review_update.html", _context(access))


@project_page(Right.READ)
def history(request: HttpRequest, access: Access) -> HttpResponse:
    refuse_personal(access.engagement)
    page = paginate(request, seed_versions(engagement=access.engagement), size=20)
    return render(request, "briefs/history.html", {"access": access, "page": page})


@project_page(Right.MANAGE, "POST")
def amend(request: HttpRequest, access: Access) -> HttpResponse:
    data = valid_data(BriefForm(request.POST))
    parts = {name: data[name] for name in PARTS if name in request.POST}
    now = decisions.amend_brief(engagement=access.engagement, actor=access.actor, parts=parts, version=data["version"])
    messages.success(request, "Nothing had changed." if now.version == data["version"] else "The brief is saved.")
    return redirect("briefs:brief", access.engagement.id)


@project_page(Right.MANAGE, "POST")
def waive(request: HttpRequest, access: Access, finding_id: UUID) -> HttpResponse:
    rationale = request.POST.get(f"rationale-{finding_id}", "")
    decisions.waive_finding(
        engagement=access.engagement, actor=access.actor, finding_id=finding_id, rationale=rationale
    )
    return render(request, "briefs/review_update.html", _context(access))


@project_page(Right.MANAGE, "POST")
def finalise(request: HttpRequest, access: Access) -> HttpResponse:
    engagement, data = access.engagement, valid_data(BriefForm(request.POST))
    saved = read_brief(engagement=engagement)
    typed = decisions.clean_parts({name: data[name] for name in PARTS if name in request.POST})
    if data["version"] == saved.version and saved.parts | typed != saved.parts:
        raise Conflict("You have changes that are not saved. Save the brief, then finalise it.")
    decisions.finalise_brief(
        engagement=engagement, actor=access.actor, version=data["version"], waive_rest=data["waive_rest"]
    )
    messages.success(request, f"The brief is final, and {engagement.name} has begun.")
    return redirect("memory:room", engagement.id)


def _context(access: Access) -> dict[str, Any]:
    current = read_brief(engagement=access.engagement)
    form = BriefForm(initial={"version": current.version, **current.parts})
    findings = {finding.part: finding for finding in current.findings}
    return {
        "access": access,
        "brief": current,
        "form": form,
        "parts": [(form[name], findings.get(name)) for name in PARTS],
        "can_edit": access.can_manage and access.engagement.state != Engagement.State.ARCHIVED,
    }
