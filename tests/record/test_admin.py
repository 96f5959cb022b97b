import re

import pytest
from django.contrib import admin
from django.urls import reverse

from delegation.grants.decisions import give_grant
from delegation.grants.terms import Capability
from loomworks.inference.gateway.models import CreditTier
from loomworks.teams.creation import create_engagement, create_person
from tests.archive.lived_in import live_in
from tests.companion.scene import Scene
from tests.delegation.making import ok
from tests.support import acting, api_as, api_path, signed_in


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("companion/turn/?message__contains=divorce", 400),
        ("companion/proposal/?text__startswith=a", 400),
        ("accounts/person/?password__startswith=a", 400),
        ("accounts/person/?is_staff__exact=1", 200),
        ("answers/answer/?parts__icontains=a", 400),
        ("companion/turn/?intent__exact=orient&changed__exact=1&q=olga", 200),
        ("companion/proposal/?settled_at__isempty=1", 200),
        ("memory/assertionversion/?status__state__exact=held", 200),
        ("memory/assertion/?created_at__gte=2026-01-01+00:00:00%2B00:00", 200),
    ],
)
def test_staff_cannot_guess_at_hidden_words_by_filtering(db, address, status):
    staff = signed_in(create_person(username="root", staff=True))
    assert staff.get(f"/admin/{address}").status_code == status


WORDS = "zanzibar|xylophone|wharfinger|jamboree|marquee|łódź|kick-off|acme|diesel|quokka"


@pytest.mark.slow
def test_staff_see_every_table_and_nobodys_words(project, olga, carl):
    live_in(project, olga, carl)
    give_grant(actor=acting(olga), capability=Capability.REVISE_SPECIFICATION)
    for message in (
        "Revise the handbook to mention the quokka",
        "Save a filter called Quokka for projects tagged quokka",
        "Call yourself Quokka",
        "For the record: the quokka is asleep",
    ):
        assert Scene(project, olga).say(message, "tune_setting" if "Call" in message else None).changed
    ok(api_as(olga).post(api_path(project, "/considerations"), {"question": "Who feeds the quokka?"}))
    staff = signed_in(create_person(username="root", staff=True))

    for model, page in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        listing = staff.get(reverse(f"{name}_changelist"))
        pages = [listing]
        if row := next(iter(listing.context["cl"].result_list), None):
            pages += [staff.get(reverse(f"{name}_{view}", args=[row.pk])) for view in ("change", "history")]
            assert pages[1].status_code == 200
        assert not [found for each in pages for found in re.findall(WORDS, each.text, re.I)], model
        if page.get_search_fields(listing.wsgi_request):
            for word in ("zanzibar", "quokka"):
                assert not staff.get(reverse(f"{name}_changelist"), {"q": word}).context["cl"].result_count, model

    for field in ("source", "assertion", "text"):
        model = "assertion" if field == "source" else "assertionversion"
        lookup = staff.get("/admin/autocomplete/", {"app_label": "memory", "model_name": model, "field_name": field})
        assert lookup.status_code == 404


def test_staff_status_alone_sees_rows_finds_an_address_and_tells_namesakes_apart(project, olga):
    namesake = create_person(username="olga.b", display_name="Olga")
    twin = create_engagement(name=project.name, actor=acting(namesake))
    clerk = create_person(username="clerk")
    clerk.is_staff = True
    clerk.save()
    staff = signed_in(clerk)
    assert "Memberships" in staff.get("/admin/").text

    members = staff.get("/admin/engagements/membership/?o=2").text
    for name in ("Olga (olga.b)", "Olga (olga)", f">{twin.address} {twin.name}<"):
        assert name in members
    for table, words, found in (
        ("engagements/engagement", twin.address, 1),
        ("engagements/membership", f"{twin.address.lower()} olga", 1),
        ("engagements/membership", f"{project.address} olga.b", 0),
        ("record/event", "E9999", 0),
    ):
        assert staff.get(f"/admin/{table}/", {"q": words}).context["cl"].result_count == found

    assert staff.post(f"/admin/accounts/person/{clerk.id}/change/", {"is_superuser": "on"}).status_code == 403
    assert staff.get(reverse(f"admin:{CreditTier._meta.app_label}_credittier_add")).status_code == 403
