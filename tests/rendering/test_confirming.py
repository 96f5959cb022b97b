import io

import docx
import grimp
import pypdfium2
import pytest

from loomworks.accounts.actors import as_companion
from loomworks.errors import Forbidden
from loomworks.jobs.models import Job
from loomworks.record.models import AgentSession, Event
from rooms.considerations.models import Consideration
from rooms.rendering import events
from rooms.rendering.actions import request_renders
from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render
from rooms.shaping.decisions.declaring import declare_shape_type
from tests.rendering.producing import confirm, download, problems, produce
from tests.rendering.reading import squeezed, text_of
from tests.shaping.drafting import draft, fresh
from tests.support import acting, api_as, api_path, at_once, outside_agent, run_jobs, save, signed_in

pytestmark = pytest.mark.usefixtures("notes")


def post_confirm(client, shape, **body):
    return client.post(api_path(shape.engagement, f"/shapes/{shape.id}/confirm"), {"version": shape.version, **body})


def test_a_confirmed_handbook_gives_four_files_with_every_note_and_its_lineage(project, olga, carl, notes):
    awkward = "It’s €5 — Łódź, Привет, 预算 <b>& #set $x$"
    save(project, olga, awkward)
    shape, api = draft(project, olga), api_as(carl)
    assert post_confirm(api, shape).json()["state"] == "confirmed"
    assert api.get(api_path(project, "/renders")).json()["results"][0]["state"] == "producing"
    run_jobs("produce_render")
    (listed,) = api.get(api_path(project, "/renders")).json()["results"]
    assert (listed["state"], listed["shape_id"], listed["out_of_date"]) == ("produced", str(shape.id), False)
    assert set(listed["missing_characters"]) <= set("预算")
    for form in FORMATS:
        text = squeezed(text_of(form, download(api, Render.objects.get(), form)))
        lacking = listed["missing_characters"] if form == "pdf" else ""
        shown = awkward.translate(dict.fromkeys(map(ord, lacking), "□"))
        for expected in (*(note.content for note in notes), shown, *(f"U+{ord(each):04X}" for each in lacking)):
            assert squeezed(expected) in text
        for expected in ("#2", "plan.md", "Added and confirmed by Olga", "Harbour Festival", "M1", "D1", "by Carl on"):
            assert squeezed(expected) in text
    assert problems(project) == []


def test_confirming_opens_and_closes_one_consideration_and_a_repeat_changes_nothing(project, olga):
    shape, api = draft(project, olga), api_as(olga)
    post_confirm(api, shape)
    before = Event.objects.count()
    assert post_confirm(api, shape).status_code == 200
    assert Event.objects.count() == before
    assert Consideration.objects.get(shape_id=shape.id).outcome == "confirmed"
    assert Job.objects.filter(kind="produce_render").count() == 1


def test_two_people_confirming_at_once_queue_one_render(transactional_db, project, olga, carl):
    shape = draft(project, olga)
    results = at_once(lambda: confirm(fresh(shape), olga), lambda: confirm(fresh(shape), carl))
    assert results[0] == results[1] == Render.objects.get()
    assert Job.objects.filter(kind="produce_render").count() == 1


def test_a_failure_to_queue_leaves_the_draft_unconfirmed(project, olga, settings):
    shape = draft(project, olga)
    settings.JOB_HANDLERS = {}
    with pytest.raises(ValueError, match="needs a handler"):
        confirm(shape, olga)
    assert fresh(shape).is_pending
    assert not Consideration.objects.filter(shape_id=shape.id).exists()


def test_only_a_person_with_the_right_confirms_the_version_that_they_saw(project, olga, dana, otto):
    shape = draft(project, olga)
    refused = [api_as(dana), api_as(olga, can_decide=False), api_as(otto)]
    assert [post_confirm(client, shape).status_code for client in refused] == [403, 403, 404]
    assert post_confirm(api_as(olga), shape, version=shape.version + 1).status_code == 409
    for actor in (as_companion(olga, authority={"grant": "any"}), outside_agent(project, olga)):
        with pytest.raises(Forbidden):
            confirm_and_render(engagement=project, actor=actor, shape_id=shape.id, version=shape.version)
    assert fresh(shape).is_pending
    assert not Render.objects.exists()


def test_no_chain_of_imports_leads_from_chat_an_agent_or_a_job_to_confirming(settings):
    graph = grimp.build_graph("companion", "delegation", "rooms", "loomworks", cache_dir=None)
    reaching = graph.find_downstream_modules("rooms.shaping.decisions.confirmation")
    handlers = {path.rpartition(".")[0] for _, path in settings.JOB_HANDLERS.values()}
    assert "rooms.rendering.confirmation" in reaching
    assert not {name for name in reaching if name.startswith(("companion", "delegation.agents")) or name in handlers}


def test_an_unconfirmed_draft_cannot_be_rendered(project, olga):
    shape, api = draft(project, olga), api_as(olga)
    for path in ("/renders", f"/shapes/{shape.id}/render"):
        assert api.post(api_path(project, path), {"shape_id": shape.id}).json()["code"] == "not_confirmed"


def test_the_page_confirms_the_version_on_screen(project, olga):
    shape, browser = draft(project, olga), signed_in(olga)
    panel = f"/projects/{project.id}/rendering/drafts/{shape.id}"
    shown = browser.get(panel, {"version": 7}).text
    assert "PDF, Word, HTML and Markdown" in shown
    assert 'name="version" value="7"' in shown
    assert browser.post(f"{panel}/confirm", {"version": 7}).status_code == 409
    assert browser.post(f"{panel}/confirm", {"version": shape.version}).url.endswith(str(Render.objects.get().id))


def test_each_binding_works_as_its_own_agent_in_a_session_for_the_confirmer(project, olga, carl, handbook_type):
    body = {"shape_type": "handbook", "name": "For the client", "specialist": "readers_copy", "formats": ["md"]}
    second = api_as(olga).post(api_path(project, "/render-types"), body).json()
    produce(project, carl)
    produced = Event.objects.filter(kind=events.PRODUCED.name)
    assert {str(event.actor_id) for event in produced} == {str(handbook_type.agent_id), second["agent_id"]}
    for event in produced:
        session = AgentSession.objects.get(id=event.session_id)
        assert (session.responsible, session.authorised_by.kind) == (carl, events.REQUESTED.name)
        assert session.ended_at


def test_a_new_specialist_gets_a_new_identity_and_other_changes_keep_it(project, olga, handbook_type):
    api, path = api_as(olga), api_path(project, f"/render-types/{handbook_type.id}")
    assert api.post(path, {"name": "House style"}).json()["agent_id"] == str(handbook_type.agent_id)
    assert api.post(path, {"specialist": "evidence_copy"}).json()["agent_id"] != str(handbook_type.agent_id)
    assert problems(project) == []


def test_a_type_that_people_declared_is_rendered_in_the_usual_way(project, olga):
    fields = {"name": "Travel sheet", "sections": [{"title": "Getting there", "keywords": ["ferry"]}]}
    kind = declare_shape_type(engagement=project, actor=acting(olga), fields=fields)
    render = confirm(draft(project, olga, kind.key), olga)
    assert (render.render_type.name, render.formats) == ("Travel sheet", list(FORMATS))


def test_with_its_types_switched_off_a_confirmed_shape_is_a_candidate_until_rendered(project, olga, handbook_type):
    api, switch = api_as(olga), api_path(project, f"/render-types/{handbook_type.id}")
    api.post(switch, {"active": False})
    shape = draft(project, olga)
    assert confirm(shape, olga) is None
    assert api.get(api_path(project, "/renders/candidates")).json()["results"][0]["id"] == str(shape.id)
    assert "Confirmed, not yet rendered" in signed_in(olga).get(f"/projects/{project.id}/rendering").text
    api.post(switch, {"active": True})
    first, again = (request_renders(engagement=project, actor=acting(olga), shape_id=shape.id) for _ in range(2))
    assert first == again == [Render.objects.get()]
    assert api.get(api_path(project, "/renders/candidates")).json()["count"] == 0


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_pdf_and_word_are_on_the_chosen_paper(project, olga, settings, paper, points):
    settings.PAPER = paper
    confirm(draft(project, olga), olga)
    run_jobs("produce_render")
    pdf, word = (download(api_as(olga), Render.objects.get(), form) for form in ("pdf", "docx"))
    (section,) = docx.Document(io.BytesIO(word)).sections
    assert pypdfium2.PdfDocument(pdf)[0].get_size() == pytest.approx(points, abs=1)
    assert (section.page_width.pt, section.page_height.pt) == pytest.approx(points, abs=1)
