import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.accounts.actors import as_companion
from loomworks.engagements.models import Membership
from loomworks.engagements.selectors import members_of
from loomworks.errors import Conflict, Forbidden
from loomworks.teams.creation import create_person, start_membership
from loomworks.teams.decisions import membership as decisions
from loomworks.teams.verify import verify
from tests.support import acting, api_as, api_path, at_once, outside_agent, signed_in


def membership(project, person):
    return Membership.objects.get(engagement=project, person=person)


def test_an_operator_changes_a_designation_and_repeating_it_writes_nothing(project, olga, dana):
    path = api_path(project, f"/members/{membership(project, dana).id}")
    assert api_as(olga).post(path, {"designation": "contributor"}).json()["designation"] == "contributor"
    position = api_as(olga).get(api_path(project)).json()["position"]
    assert api_as(olga).post(path, {"designation": "contributor"}).status_code == 200
    assert api_as(olga).get(api_path(project)).json()["position"] == position
    assert list(verify(project)) == []


@pytest.mark.parametrize("tail", ["", "/remove"])
def test_only_an_operator_who_can_decide_changes_members(project, olga, carl, dana, otto, tail):
    path, body = api_path(project, f"/members/{membership(project, dana).id}{tail}"), {"designation": "operator"}
    assert api_as(carl).post(path, body).status_code == 403
    assert api_as(olga, can_decide=False).post(path, body).status_code == 403
    assert api_as(otto).post(path, body).status_code == 404
    assert members_of(engagement=project).get(person=dana).designation == "domain_expert"


def test_a_membership_of_another_project_is_out_of_reach(project, olga, otto):
    theirs = membership(otto.space, otto)
    assert api_as(olga).post(api_path(project, f"/members/{theirs.id}/remove")).status_code == 404


def test_a_removed_member_is_out_at_once_and_stays_on_record(project, olga, carl):
    theirs, browser = membership(project, carl), signed_in(carl)
    signed_in(olga).post(reverse("teams:remove_member", args=[project.id, theirs.id]))
    assert browser.get(reverse("teams:members", args=[project.id])).status_code == 404
    former = api_as(olga).get(api_path(project, "/members?former=true")).json()["results"]
    assert [row["name"] for row in former] == ["Carl"]
    assert api_as(olga).post(api_path(project, f"/members/{theirs.id}"), {"designation": "operator"}).status_code == 409
    assert list(verify(project)) == []


def test_a_member_leaves_but_nobody_leaves_for_them(project, dana):
    for actor in (as_companion(dana), outside_agent(project, dana)):
        with pytest.raises(Forbidden):
            decisions.leave_engagement(engagement=project, actor=actor)
    assert api_as(dana).post(api_path(project, "/leave")).json()["ended_at"]


def test_the_last_operator_cannot_leave_step_down_or_be_removed(project, olga, carl):
    mine = membership(project, olga).id
    for tail in ("/leave", f"/members/{mine}", f"/members/{mine}/remove"):
        refusal = api_as(olga).post(api_path(project, tail), {"designation": "contributor"})
        assert (refusal.status_code, refusal.json()["code"]) == (409, "last_operator")


def test_an_operator_who_cannot_sign_in_does_not_count(project, olga, carl):
    theirs = membership(project, carl).id
    decisions.redesignate_member(engagement=project, actor=acting(olga), membership_id=theirs, designation="operator")
    carl.is_active = False
    carl.save()
    with pytest.raises(Conflict):
        decisions.leave_engagement(engagement=project, actor=acting(olga))


def test_of_two_operators_leaving_at_once_one_stays(transactional_db, project, olga, carl):
    theirs = membership(project, carl).id
    decisions.redesignate_member(engagement=project, actor=acting(olga), membership_id=theirs, designation="operator")
    results = at_once(
        lambda: decisions.leave_engagement(engagement=project, actor=acting(olga)),
        lambda: decisions.leave_engagement(engagement=project, actor=acting(carl)),
    )
    assert {type(result) for result in results} == {Membership, Conflict}
    assert members_of(engagement=project).count() == 1


def test_the_page_offers_only_what_the_reader_may_do(project, olga, carl):
    url = reverse("teams:members", args=[project.id])
    for words in ("Make a link", "Remove from the project"):
        assert words in signed_in(olga).get(url).text
        assert words not in signed_in(carl).get(url).text


def test_the_page_costs_the_same_for_many_members(project, olga, django_assert_num_queries):
    browser, url = signed_in(olga), reverse("teams:members", args=[project.id])
    with CaptureQueriesContext(connection) as few:
        browser.get(url)
    expected = len(few)
    for number in range(12):
        person = create_person(username=f"member{number}")
        start_membership(engagement=project, person=person, designation="contributor", actor=acting(person))
    with django_assert_num_queries(expected):
        assert "member11" in browser.get(url).text


def test_an_operator_is_asked_before_demoting_themselves_and_only_then(project, olga, carl):
    buttons = re.findall(r'<button name="designation".*', signed_in(olga).get(f"/projects/{project.id}/members").text)
    own = str(Membership.objects.get(engagement=project, person=olga).id)
    assert {(own in button, "hx-confirm" in button) for button in buttons} == {(True, True), (False, False)}
