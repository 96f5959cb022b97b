"""An artifact that holds an internal note says so, and nothing made for outsiders gives one away."""

import pytest
from django.urls import reverse

from rooms.memory.actions import NewNote
from rooms.memory.decisions.marking import mark_note, mark_source
from rooms.rendering.actions import request_ad_hoc_render, request_fresh_draft
from rooms.rendering.documents import document_of
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render
from rooms.rendering.selectors import artifact_url, download_url, needing_attention
from tests.rendering.producing import download, fresh, problems
from tests.rendering.reading import text_of
from tests.shaping.drafting import confirm, draft, produced, texts
from tests.support import acting, api_as, api_path, run_jobs, save, signed_in

PRICE = "We will pay two million pounds."
OFFICE = "The office closes early on Friday."


@pytest.fixture
def notes(project, olga):
    deal = [NewNote(text, heading=["Falcon takeover"]) for text in (PRICE, OFFICE)]
    parking = NewNote("Parking is free for visitors.", heading=["Parking"])
    return save(project, olga, *deal, parking, source="falcon-plan.md")


def mark(version, person, internal=True):
    mark_note(engagement=version.engagement, actor=acting(person), assertion_id=version.assertion_id, internal=internal)


def render(shape, person, specialist="typesetter"):
    confirm(shape, person)
    terms = {"shape_id": shape.id, "specialist": specialist, "formats": ["md"]}
    made = request_ad_hoc_render(engagement=shape.engagement, actor=acting(person), **terms)
    run_jobs("produce_render")
    return fresh(made)


def words(artifact, person):
    return download(api_as(person), artifact, "md").decode().lower()


@pytest.mark.parametrize("whole_source", [False, True])
def test_an_outside_artifact_whose_note_becomes_internal_is_out_of_date_and_held_back(
    project, olga, notes, whole_source
):
    artifact = render(draft(project, olga, "faq"), olga)
    assert not artifact.out_of_date
    if whole_source:
        mark_source(engagement=project, actor=acting(olga), source_id=notes[0].assertion.source_id, internal=True)
    else:
        mark(notes[0], olga)
    assert [each.out_of_date for each in needing_attention([project])] == [True]
    api, browser = api_as(olga), signed_in(olga)
    path = api_path(project, f"/renders/{artifact.id}/download/md")
    assert (api.get(path).json()["code"], browser.get(download_url(artifact, "md")).status_code) == (
        "internal_notes",
        409,
    )
    assert "INTERNAL" in api.get(f"{path}?internal=true")["Content-Disposition"]
    page = browser.get(artifact_url(artifact)).text
    assert all(each in page for each in ("Do not send this outside", PRICE, "Make a fresh draft"))
    assert PRICE not in texts(
        produced(request_fresh_draft(engagement=project, actor=acting(olga), render_id=artifact.id))
    )


def test_taking_the_mark_off_makes_the_artifact_fit_again(project, olga, notes):
    artifact = render(draft(project, olga, "faq"), olga)
    mark(notes[0], olga)
    mark(notes[0], olga, internal=False)
    assert (fresh(artifact).out_of_date, PRICE.lower() in words(artifact, olga)) == (False, True)


def test_a_team_document_says_that_it_holds_internal_notes_in_its_review_page_and_every_file(project, olga, notes):
    mark(notes[0], olga)
    shape = draft(project, olga)
    assert "For the team only" in signed_in(olga).get(reverse("shaping:shape", args=[project.id, shape.id])).text
    artifact = render(shape, olga)
    assert (artifact.is_internal, artifact.out_of_date, problems(project)) == (True, False, [])
    assert "For the team only" in signed_in(olga).get(artifact_url(artifact)).text
    for form, each in FORMATS.items():
        assert "not for readers outside" in text_of(form, each.materialize(document_of(shape)).content)


@pytest.mark.parametrize(("shape_type", "specialist"), [("faq", "evidence_copy"), ("handbook", "readers_copy")])
def test_no_heading_or_file_name_gives_an_internal_note_away(project, olga, notes, shape_type, specialist):
    mark(notes[0], olga)
    shape = draft(project, olga, shape_type)
    assert ("falcon" in str(texts(shape)).lower()) == (shape_type == "handbook")
    artifact = render(shape, olga, specialist)
    text = words(artifact, olga)
    assert not [word for word in ("falcon", "takeover", "million", "internal") if word in text]
    assert (OFFICE.lower() in text, "parking" in text, artifact.is_internal) == (True, True, False)


def test_a_heading_that_its_public_notes_bear_out_is_shown(project, olga):
    said = ("Parking is free for visitors.", "The barrier code is 4471.")
    mark(save(project, olga, *(NewNote(text, heading=["Parking"]) for text in said), source="parking.md")[1], olga)
    text = words(render(draft(project, olga, "faq"), olga), olga)
    assert ("parking.md" in text, "4471" in text) == (True, False)


def test_a_readers_copy_from_before_files_heeded_marks_is_held_back(project, olga):
    save(project, olga, NewNote(PRICE, internal=True), OFFICE)
    artifact = render(draft(project, olga), olga, "readers_copy")
    assert (artifact.exposes_internal, artifact.internal_left_out) == (False, 1)
    Render.objects.update(marks_position=0, internal_left_out=0)
    assert fresh(artifact).exposes_internal


def test_an_artifact_that_shows_only_the_heading_of_a_note_now_internal_is_held_back(project, olga):
    said = (OFFICE, "The auditors will visit the warehouse and count the stock. " * 15 + PRICE)
    _, deal = save(project, olga, *(NewNote(text, heading=["Falcon takeover"]) for text in said), source="plan.md")
    artifact = render(draft(project, olga, "faq"), olga)
    assert ("falcon" in words(artifact, olga), "million" in words(artifact, olga)) == (True, False)
    mark(deal, olga)
    assert fresh(artifact).exposes_internal
