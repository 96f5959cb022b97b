from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Membership
from loomworks.engagements.selectors import members_of
from loomworks.errors import NotFound
from loomworks.teams.decisions.invitations import accept_invitation, invite, revoke_invitation
from loomworks.teams.decisions.membership import archive_engagement, redesignate_member, remove_member
from loomworks.teams.models import Invitation
from loomworks.teams.verify import verify
from tests.archive.erasing import erase_project
from tests.support import PASSWORD, acting, api_as, api_path, at_once, signed_in

NEWCOMER = {"username": "nia", "password": PASSWORD, "time_zone": "Asia/Tokyo"}


@pytest.fixture
def token(project, olga):
    return invite(engagement=project, actor=acting(olga), designation="domain_expert", label="Nia")[1]


@pytest.fixture
def link(token):
    return reverse("teams:invitation", args=[token])


def test_a_link_makes_one_account_and_one_membership(project, link):
    browser = Client()
    assert "Join Harbour Festival" in browser.get(link).text
    assert browser.post(link, NEWCOMER).status_code == 302
    nia = members_of(engagement=project).get(person__username="nia")
    assert (nia.designation, nia.person.time_zone, nia.person.is_staff) == ("domain_expert", "Asia/Tokyo", False)
    assert browser.get(reverse("teams:members", args=[project.id])).status_code == 200
    assert Client().post(link, {**NEWCOMER, "username": "second"}).status_code == 404
    assert not Person.objects.filter(username="second").exists()
    assert list(verify(project)) == []


@pytest.mark.parametrize(("change", "words"), [({"username": "OLGA"}, "taken"), ({"password": "short"}, "too short")])
def test_a_refused_form_does_not_spend_the_link(link, change, words):
    assert words in Client().post(link, NEWCOMER | change, headers={"HX-Request": "true"}).text
    assert Client().post(link, NEWCOMER).status_code == 302


def test_looking_does_not_join_and_a_member_does_not_spend_it(project, link, olga, otto):
    assert "Join as Otto" in signed_in(otto).get(link).text
    signed_in(olga).post(link)
    assert [member.designation for member in members_of(engagement=project)] == ["operator"]
    signed_in(otto).post(link)
    assert members_of(engagement=project).filter(person=otto).exists()


def expire(project, olga, carl):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def revoke(project, olga, carl):
    revoke_invitation(engagement=project, actor=acting(olga), invitation_id=Invitation.objects.get().id)


def archive(project, olga, carl):
    archive_engagement(engagement=project, actor=acting(olga))


def remove_its_maker(project, olga, carl):
    ids = {member.person: member.id for member in members_of(engagement=project)}
    redesignate_member(engagement=project, actor=acting(olga), membership_id=ids[carl], designation="operator")
    remove_member(engagement=project, actor=acting(carl), membership_id=ids[olga])


@pytest.mark.parametrize("lapse", [expire, revoke, archive, remove_its_maker])
def test_a_lapsed_link_lets_nobody_in(project, olga, carl, otto, link, lapse):
    lapse(project, olga, carl)
    assert Client().get(link).status_code == signed_in(otto).post(link).status_code == 404


def test_of_two_people_with_one_link_one_gets_in(transactional_db, token, otto):
    other = Person.objects.create(username="other")
    results = at_once(*(lambda who=who: accept_invitation(token=token, actor=acting(who)) for who in (otto, other)))
    assert {type(result) for result in results} == {Membership, NotFound}


def test_over_the_api_the_token_is_shown_once_and_stored_as_a_hash(project, olga, carl, otto):
    path, terms = api_path(project, "/invitations"), {"designation": "contributor"}
    assert api_as(carl).post(path, terms).status_code == 403
    made = api_as(olga).post(path, terms).json()
    assert made["url"].endswith(made["token"])
    assert made["token"] not in api_as(olga).get(path).text + str(list(Invitation.objects.values()))
    accept = "/api/v1/invitations/accept"
    assert api_as(otto, can_decide=False).post(accept, {"token": made["token"]}).status_code == 403
    assert api_as(otto).post(accept, {"token": made["token"]}).json()["designation"] == "contributor"
    assert api_as(olga).post(f"{path}/{made['id']}/revoke").status_code == 409


def test_your_space_takes_no_invitations(olga):
    assert api_as(olga).post(api_path(olga.space, "/invitations"), {"designation": "operator"}).status_code == 409


def test_verify_notices_an_invitation_that_was_raised_in_rank(project, token):
    Invitation.objects.update(designation="operator")
    assert "designation" in str(next(verify(project)))


def test_erasing_the_project_takes_the_reminder(project, olga, token):
    erase_project(project, olga)
    assert not Invitation.objects.exists()
    assert list(verify(project)) == []
