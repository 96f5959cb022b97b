import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from loomworks.accounts.profile import change_profile
from loomworks.engagements.models import Designation
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_person, start_membership
from rooms.memory.readings.models import NameClaim
from rooms.memory.registers.selectors import my_actions
from tests.delegation.making import agent_of
from tests.registers.making import minutes
from tests.support import acting, api_as, api_path, run_jobs, signed_in

GATE, HALL, RENT = "Sam to fix the gate.", "Sam Jones to book the hall.", "Ben to pay the rent."


def join(project, name):
    person = create_person(username=name.replace(" ", "").lower(), display_name=name)
    with transaction.atomic():
        start_membership(engagement=project, person=person, designation=Designation.DOMAIN_EXPERT, actor=acting(person))
    run_jobs("read_notes")
    return person


def say(project, person, name, is_mine=True):
    return api_as(person).post(api_path(project, "/register/names"), {"name": name, "is_mine": is_mine})


def owed(person):
    return sorted(entry.text for entry in my_actions(person))


@pytest.fixture
def sams(project, olga):
    people = join(project, "Sam Patel"), join(project, "Sam Jones")
    minutes(project, olga, timezone.localdate(), Actions=[GATE, HALL, RENT])
    return people


def test_a_name_that_two_share_means_neither_until_one_says_so(project, sams):
    patel, jones = sams
    assert (owed(patel), owed(jones)) == ([], [HALL])
    assert "Could be Sam Jones or Sam Patel" in signed_in(patel).get(reverse("registers:names", args=[project.id])).text
    assert say(project, patel, "sam").status_code == 204
    assert (owed(patel), owed(jones)) == ([GATE], [HALL])
    say(project, jones, "Sam")
    assert (owed(patel), owed(jones)) == ([], [HALL])
    signed_in(patel).post(reverse("registers:claim_name", args=[project.id]), {"name": "Sam", "is_mine": "false"})
    assert (owed(patel), owed(jones)) == ([], [HALL, GATE])
    assert verify_engagement(project).is_whole
    NameClaim.objects.update(is_theirs=True)
    assert "claim to a name" in str(verify_engagement(project).problem)


def test_nobody_takes_another_members_name_and_no_agent_claims_one(project, olga, sams):
    assert say(project, sams[0], "Sam Jones").status_code == 409
    assert say(project, sams[0], "Ben and Jo").status_code == 400
    claim = {"name": "Ben", "is_mine": True}
    assert agent_of(project, olga).post(api_path(project, "/register/names"), claim).status_code == 403
    assert not NameClaim.objects.exists()


def test_a_free_name_can_be_claimed_until_a_member_has_it(project, olga, dana, sams):
    say(project, dana, "Ben")
    assert owed(dana) == [RENT]
    first = api_as(dana).get(api_path(project, "/register/names")).json()["results"][0]
    assert (first["name"], first["could_be"], first["is_mine"]) == ("Ben", ["Dana"], True)
    change_profile(person=olga, display_name="Ben Okafor", email=olga.email)
    assert owed(dana) == owed(olga) == []
    say(project, dana, "Ben", is_mine=False)
    assert owed(olga) == [RENT]


def test_a_role_is_claimed_with_or_without_its_article(project, olga, dana):
    actions = ["The Treasurer to pay the rent.", "Treasurer to bank the float."]
    minutes(project, olga, timezone.localdate(), Actions=actions)
    say(project, dana, "Treasurer")
    assert owed(dana) == actions
