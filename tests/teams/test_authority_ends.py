import re

import pytest
from django.db import transaction
from django.urls import reverse

from delegation.agents.models import Credential
from loomworks.engagements.models import Designation, Membership
from loomworks.errors import NotFound
from loomworks.teams.creation import start_membership
from loomworks.teams.decisions.invitations import accept_invitation, invite
from loomworks.teams.decisions.membership import archive_engagement, redesignate_member, remove_member
from tests.delegation.making import agent_of
from tests.support import acting, api_path, signed_in


def membership(project, person):
    named = Membership.objects.get(engagement=project, person=person, ended_at=None)
    return {"engagement": project, "membership_id": named.id}


def removed_and_invited_again(project, olga, carl):
    remove_member(**membership(project, carl), actor=acting(olga))
    with transaction.atomic():
        start_membership(engagement=project, person=carl, designation=Designation.OPERATOR, actor=acting(olga))


def demoted_and_promoted(project, olga, carl):
    for designation in (Designation.CONTRIBUTOR, Designation.OPERATOR):
        redesignate_member(**membership(project, carl), actor=acting(olga), designation=designation)


@pytest.mark.parametrize("interrupt", [removed_and_invited_again, demoted_and_promoted])
def test_what_ended_with_an_operators_authority_stays_ended(project, olga, carl, otto, interrupt):
    redesignate_member(**membership(project, carl), actor=acting(olga), designation=Designation.OPERATOR)
    agent, path = agent_of(project, carl), api_path(project, "/jobs")
    _, link = invite(engagement=project, actor=acting(carl), designation=Designation.OPERATOR)
    assert agent.get(path).status_code == 200
    interrupt(project, olga, carl)
    assert agent.get(path).status_code == 401
    with pytest.raises(NotFound):
        accept_invitation(token=link, actor=acting(otto))
    assert agent_of(project, carl).get(path).status_code == 200


def test_reloading_the_agents_page_issues_no_second_credential(project, olga):
    client, path = signed_in(olga), reverse("agents:credentials", args=[project.id])
    once = re.search(r'name="credential_id" value="(.+?)"', client.get(path).text)[1]
    first, second = (client.post(path, {"name": "a", "days": 7, "credential_id": once}, follow=True) for _ in "12")
    assert 'id="token"' in first.text and "already issued" in second.text
    assert Credential.objects.count() == 1


@pytest.fixture
def change(otto):
    otto.is_staff = otto.is_superuser = True
    otto.save()
    return lambda person, **rights: signed_in(otto).post(
        reverse("admin:accounts_person_change", args=[person.id]), rights
    )


def test_the_admin_closes_no_projects_only_operator(project, olga, carl, change):
    archive_engagement(engagement=project, actor=acting(olga))
    assert f"only Operator of {project.address}" in change(olga).text
    redesignate_member(**membership(project, carl), actor=acting(olga), designation=Designation.OPERATOR)
    assert change(olga).status_code == 302


def test_the_admin_keeps_a_superuser(otto, olga, change):
    assert "last superuser" in change(otto, is_active=True, is_staff=True).text
    change(olga, is_active=True, is_staff=True, is_superuser=True)
    assert change(otto, is_active=True).status_code == 302
