from datetime import timedelta

import pytest
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.teams.creation import create_engagement
from loomworks.teams.preferences.actions import set_tags
from loomworks.teams.preferences.filters import ProjectFilter
from loomworks.teams.preferences.selectors import filter_projects, tags_of
from tests.archive.erasing import erase_project
from tests.support import acting, api_as, api_path, hold, signed_in

FESTIVAL, BRIDGE = "Harbour Festival", "Élan bridge (100%)"


@pytest.mark.parametrize(
    ("criteria", "names"),
    [
        ({}, [FESTIVAL, BRIDGE]),
        ({"text": "élan"}, [BRIDGE]),
        ({"text": "(100%"}, [BRIDGE]),
        ({"text": "festival harbour"}, [FESTIVAL]),
        ({"text": "e0002"}, [BRIDGE]),
        ({"tag": "#Client"}, [BRIDGE]),
        ({"designation": "contributor"}, [FESTIVAL]),
        ({"needs_me": True}, [FESTIVAL]),
        ({"active_days": 7}, [FESTIVAL]),
        ({"tag": "client", "needs_me": True}, []),
    ],
)
def test_each_criterion_narrows_the_list(project, olga, carl, criteria, names):
    bridge = create_engagement(name=BRIDGE, actor=acting(carl))
    set_tags(engagement=bridge, actor=acting(carl), names=["client"])
    set_tags(engagement=project, actor=acting(olga), names=["client"])
    Engagement.objects.filter(id=bridge.id).update(last_event_at=timezone.now() - timedelta(days=8))
    hold(project, olga, "The stage faces north.")
    assert [each.name for each in filter_projects(person=carl, criteria=ProjectFilter(**criteria))] == names


def test_tags_are_tidied_private_and_erased_with_the_project(project, olga, dana, otto):
    path, body = api_path(project, "/tags"), {"tags": ["#Client", "client", " Big  job "]}
    assert api_as(dana).post(path, body).json() == {"tags": ["big job", "client"]}
    assert api_as(dana).post(path, {"tags": ["x" * 41]}).status_code == 400
    assert api_as(olga).get(path).json() == {"tags": []}
    assert api_as(otto).post(path, body).status_code == 404
    erase_project(project, olga)
    assert tags_of(person=dana) == {}


def test_a_saved_filter_is_replaced_by_name_and_deleted_only_by_its_owner(project, olga, otto):
    browser, api = signed_in(olga), api_as(olga)
    assert "something to filter by" in browser.post("/filters", {"name": "Nothing"}).text
    api.post("/api/v1/me/filters", {"name": "Mine", "tag": "old"})
    page = browser.post("/filters", {"name": "Mine", "text": "harbour", "designation": "operator"}, follow=True).text
    assert "Delete this filter" in page
    [saved] = api.get("/api/v1/me/filters").json()["results"]
    assert (saved["text"], saved["tag"]) == ("harbour", "")
    assert api_as(otto).delete(f"/api/v1/me/filters/{saved['id']}").status_code == 404
    assert api.delete(f"/api/v1/me/filters/{saved['id']}").status_code == 204
