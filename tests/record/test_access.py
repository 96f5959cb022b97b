from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from loomworks.accounts.actors import Channel, as_companion, as_person
from loomworks.engagements.models import Designation, Membership
from loomworks.errors import Forbidden, NotFound
from loomworks.record.access import PROPOSING, WORKING, Right, access_engagement, deciding, writing
from loomworks.record.models import AgentSession
from loomworks.teams.creation import create_engagement
from tests.support import acting, outside_agent


def rights(actor, engagement):
    return access_engagement(actor=actor, engagement_id=engagement.id).rights


def test_each_kind_of_actor_has_its_rights(project, olga, carl, dana):
    assert rights(acting(olga), project) == set(Right)
    assert rights(acting(carl), project) == set(Right) - {Right.MANAGE}
    assert rights(acting(dana), project) == PROPOSING
    assert rights(as_person(olga, Channel.API, may_decide=False), project) == WORKING
    assert rights(outside_agent(project, olga), project) == PROPOSING
    assert rights(as_companion(olga), project) == PROPOSING
    assert rights(as_companion(olga, authority={"grant_id": "g"}), project) == WORKING
    assert rights(as_companion(dana, authority={"grant_id": "g"}), project) == PROPOSING


def test_staff_status_gives_nothing_and_a_space_is_its_owners_alone(project, olga, otto):
    otto.is_staff = otto.is_superuser = True
    otto.save()
    for actor, engagement in [
        (acting(otto), project),
        (acting(otto), olga.space),
        (outside_agent(project, olga), olga.space),
    ]:
        with pytest.raises(NotFound):
            rights(actor, engagement)
    assert Right.WORK not in rights(acting(olga), olga.space)


def test_the_designation_is_read_again_at_the_write(project, carl):
    actor = acting(carl)
    assert Right.DECIDE in rights(actor, project)
    Membership.objects.filter(engagement=project, person=carl).update(designation=Designation.DOMAIN_EXPERT)
    with pytest.raises(Forbidden), deciding(engagement=project, actor=actor):
        pass


def test_deciding_needs_a_person_even_where_the_right_is_held(project, olga):
    with writing(engagement=project, actor=as_companion(olga), right=Right.ADD):
        pass
    with pytest.raises(Forbidden), deciding(engagement=project, actor=as_companion(olga), right=Right.ADD):
        pass


@pytest.mark.parametrize("ending", ["ended_at", "expires_at"])
def test_an_agent_is_shut_out_when_its_session_is_over(project, olga, ending):
    agent = outside_agent(project, olga)
    AgentSession.objects.update(**{ending: timezone.now() - timedelta(seconds=1)})
    with pytest.raises(NotFound):
        rights(agent, project)


def test_a_session_serves_one_agent_in_one_project(project, olga):
    agent, other = outside_agent(project, olga), outside_agent(project, olga, "other")
    elsewhere = create_engagement(name="Elsewhere", actor=acting(olga))
    for actor, engagement in [(agent, elsewhere), (replace(agent, session_id=other.session_id), project)]:
        with pytest.raises(NotFound):
            rights(actor, engagement)
