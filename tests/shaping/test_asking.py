"""Asking for a document: a type, a subject and a period."""

from datetime import date

import pytest
from django.urls import reverse

from loomworks.errors import Conflict, Invalid
from rooms.manifestation.actions import request_preview
from rooms.manifestation.actions.arranging import change_group
from rooms.manifestation.selectors import get_manifestation, groups_of, previews_of
from rooms.memory.actions import NewNote
from rooms.shaping.actions.periods import read_period
from rooms.shaping.decisions.declaring import change_shape_type, create_shaping, declare_shape_type
from rooms.shaping.selectors import blocks_of, get_shape_type, shapes_of, shapings_of
from tests.shaping.drafting import derive, draft
from tests.support import acting, api_as, api_path, run_jobs, save, signed_in

TODAY = date(2025, 5, 20)


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("last quarter", "2025-01-01 2025-03-31"),
        ("2023", "2023-01-01 2023-12-31"),
        ("since March", "2025-03-01 None"),
        ("March to now", "2025-03-01 None"),
        ("October - December 2023", "2023-10-01 2023-12-31"),
        ("2023-10-02 to 2023-11-05", "2023-10-02 2023-11-05"),
        ("Oct – Dec 2023", "2023-10-01 2023-12-31"),
        ("nov-feb 2024", "2023-11-01 2024-02-29"),
        ("1 to 15 March 2023", "2023-03-01 2023-03-15"),
        ("1-15 March 2023", "2023-03-01 2023-03-15"),
        ("March 1–15, 2023", "2023-03-01 2023-03-15"),
        ("March 1 to 15 April 2023", "2023-03-01 2023-04-15"),
        ("up to 3 May 2024", "None 2024-05-03"),
    ],
)
def test_a_period_is_read_from_everyday_words(words, days):
    assert " ".join(map(str, read_period(words, today=TODAY))) == days


@pytest.mark.parametrize("words", ["soon", "1 to 15", "January to banana", "03/04/2024", "not in March"])
def test_a_period_that_is_only_partly_understood_is_refused(words):
    with pytest.raises(Invalid, match="not understood"):
        read_period(words, today=TODAY)


def test_the_form_is_prefilled_from_a_register_and_derives_on_the_way(project, olga):
    save(project, olga, "3 May 2024: It was resolved that the roof be replaced.")
    run_jobs("read_notes")
    client, new = signed_in(olga), reverse("shaping:new", args=[project.id])
    register = client.get(reverse("registers:decision", args=[project.id]), {"q": "roof", "since": "2024-01-01"})
    link = f"{new}?type=decision_log&amp;about=roof&amp;since=2024-01-01"
    assert link in register.text
    assert (
        f"{new}?type=one_pager&amp;about=roof"
        in client.get(reverse("search:results", args=[project.id]) + "?q=roof").text
    )
    form = client.get(link.replace("&amp;", "&"))
    assert 'value="roof"' in form.text and 'value="since 1 January 2024"' in form.text
    asked = {"shaping": form.context["shapings"][0].id, "about": "roof", "period": "since 1 January 2024"}
    client.post(reverse("shaping:draft", args=[project.id]), asked)
    shape = shapes_of(project).get()
    assert (shape.shape_type.key, shape.about, shape.since) == ("decision_log", "roof", date(2024, 1, 1))


def test_the_api_derives_when_the_snapshot_is_behind(project, olga):
    save(project, olga, "The stage seats 400 people.")
    first = derive(project, olga)
    save(project, olga, "Gates close at ten.")
    made = api_as(olga).post(api_path(project, "/shapes"), {"shape_type": "timeline", "period": "Q4 2023"}).json()
    assert made["manifestation_id"] != str(first.id)
    assert (made["since"], made["until"]) == ("2023-10-01", "2023-12-31")


def test_a_draft_has_its_chapters_as_arranged_in_a_preview(project, olga):
    sections = [NewNote(f"The {name} is open.", heading=["Guide", name]) for name in ("Bar", "Gate", "Stage", "Shed")]
    save(project, olga, *sections, source="guide.md")
    save(project, olga, "Ana has the keys.")
    derive(project, olga)
    preview = request_preview(engagement=project, actor=acting(olga))
    run_jobs("derive_manifestation")
    *_, typed = groups_of(get_manifestation(engagement=project, manifestation_id=preview.id))
    change_group(
        engagement=project, actor=acting(olga), preview_id=preview.id, group_id=typed.id, label="Keys", place=2
    )
    headings = [(block.level, block.text) for block in blocks_of(draft(project, olga)).filter(kind="heading")]
    assert headings == [(1, name) for name in ("Bar", "Gate", "Keys", "Stage", "Shed")]
    assert not previews_of(project)


def test_a_renamed_type_goes_by_its_new_name_and_no_two_share_one(project, olga):
    save(project, olga, "The stage seats 400 people.")
    who, handbook = {"engagement": project, "actor": acting(olga)}, get_shape_type(engagement=project, key="handbook")
    change_shape_type(**who, shape_type_id=handbook.id, version=1, fields={"name": "Crew manual"})
    assert shapings_of(project)[0].name == "Crew manual"
    assert draft(project, olga).title.endswith(": Crew manual")
    with pytest.raises(Conflict, match="already a document called"):
        declare_shape_type(**who, fields={"name": "faq", "sections": [{"title": "All"}]})
    with pytest.raises(Conflict, match="already a document called"):
        create_shaping(**who, shape_type="handbook", fields={"name": "FAQ"})
    with pytest.raises(Conflict, match="already a document called"):
        change_shape_type(**who, shape_type_id=handbook.id, version=2, fields={"name": "FAQ"})
