"""Keys and named secrets go from everywhere, ordinary words only when ticked, and the preview says which."""

import io
import zipfile

import docx
import pytest
from django.core.files.storage import default_storage

from companion.intents import Intent
from loomworks.record.models import Text
from loomworks.record.verification import verify_engagement
from loomworks.teams.briefs.selectors import read_brief
from loomworks.teams.decisions.membership import rename_engagement
from rooms.considerations.actions import raise_by_hand
from rooms.memory.actions import NewNote
from rooms.memory.search.models import NoteVector
from rooms.memory.selectors import current_version, standing_versions
from tests.archive.erasing import erase, erase_note, preview
from tests.archive.test_erasing import places_holding
from tests.archive.test_erasing_reach import set_purpose
from tests.companion.test_erasing import say
from tests.rendering.producing import fresh, produce
from tests.search.conftest import embedder  # noqa: F401
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in, triggers_lifted
from tests.uploads.steps import save_all, upload

KEY = "sk_live_51Hq8Lm2Vv7"


def purpose(project):
    return read_brief(engagement=project).parts["purpose"]


def places(items):
    return {item["place"] for item in items}


@pytest.mark.slow
def test_a_key_goes_from_everywhere_and_the_words_around_it_stay(transactional_db, project, olga, carl):
    note, other, alone = save(project, olga, f"The key is {KEY}.", f"Billing uses API_KEY={KEY} in Leeds.", KEY)
    save(project, olga, NewNote("Rotate it yearly.", heading=[f"About {KEY}"]), source=f"{KEY}.txt")
    upload(project, olga, "stock.csv", f"Item,Code,Price\nRope,{KEY},12\nTar,none,7\n")
    save_all(project, olga)
    set_purpose(project, olga, f"Replace {KEY} before the fair.")
    rename_engagement(engagement=project, actor=acting(olga), name=f"Fair {KEY}")
    raise_by_hand(engagement=project, actor=acting(carl), question=f"Is {KEY} safe?")
    say(carl, project, f"Is {KEY} still live?", Intent.GENERAL_CONVERSATION)
    produce(project, olga)
    run_jobs()

    shown = preview(note, olga)
    assert shown["keys"] == [KEY] and places(shown["goes"]) >= {
        *("Note #2", "Note #3, whole", "The heading of note #4", "A source's name", "The brief", "A consideration"),
        *("The project's name", "An original file", "Draft D1", "Artifact A1"),
    }
    assert len(places_holding("51hq8lm2vv7")) > 10

    assert erase_note(note, olga, reason=f"{KEY} leaked.")["finished"]
    assert places_holding("51hq8lm2vv7") == set() and verify_engagement(project).problem is None
    assert purpose(project) == "Replace [erased] before the fair."
    assert Text.objects.filter(body="[erased] leaked.").exists()
    assert current_version(other.assertion).content == "Billing uses API_KEY=[erased...........] in Leeds."
    assert alone not in standing_versions(project) and standing_versions(project).count() == 4

    run_jobs()
    later = produce(project, olga)
    assert ["Rope", "[erased...........]", "12"] in [block.cells for block in later.shape.blocks.all()]
    assert str(other.assertion_id) in api_as(olga).get(api_path(project, "/search?q=Leeds")).text
    assert places_holding("51hq8lm2vv7") == set() and verify_engagement(project).problem is None


def test_a_reworded_note_is_embedded_again_and_no_other_is(project, olga, embedder):  # noqa: F811
    note, other, later = save(project, olga, f"The key is {KEY}.", f"Billing uses {KEY}.", "Lunch is at noon.")
    run_jobs()
    before = dict(NoteVector.objects.values_list("position", "id"))
    erase_note(note, olga)
    run_jobs()
    after = dict(NoteVector.objects.values_list("position", "id"))
    reworded, untouched = other.status.committed_position, later.status.committed_position
    assert set(after) == {reworded, untouched}
    assert after[reworded] != before[reworded] and after[untouched] == before[untouched]


def test_verify_still_covers_a_text_that_lost_a_secret(project, olga):
    note, other = save(project, olga, f"The key is {KEY}.", f"Billing uses {KEY}.")
    erase_note(note, olga)
    with triggers_lifted():
        Text.objects.filter(id=other.text_id).update(body="Billing is free.")
    assert "its text was changed" in str(verify_engagement(project).problem)


def test_a_named_secret_goes_as_a_whole_word_even_from_a_part_of_a_file_that_is_no_note(project, olga):
    document = docx.Document()
    document.add_paragraph("The pier is closed.")
    document.core_properties.comments = "Ask Mrs Quillon."
    document.save(file := io.BytesIO())
    hiding, clean = upload(project, olga, "pier.docx", file.getvalue()), upload(project, olga, "tide.txt", "Low tide.")
    assert b"Quillon" in zipfile.ZipFile(file).read("docProps/core.xml")
    note, other = save(project, olga, "The gate opens to 4471.", "Quillon has 4471, and 44712 is the fax.")
    erase_note(note, olga, secrets=["4471", "quillon"])
    assert current_version(other.assertion).content == "******* has ****, and 44712 is the fax."
    assert [default_storage.exists(each.original.name) for each in (hiding, clean)] == [False, True]
    assert verify_engagement(project).problem is None


@pytest.mark.parametrize("secret", ["erased", "pdf", "render", "handbook", "prose", "notes"])
def test_naming_one_of_the_programs_own_words_breaks_nothing(project, olga, secret):
    note, _ = save(project, olga, "Stray.", "The handbook notes were erased from the pdf.")
    produce(project, olga)
    erase_note(note, olga, secrets=[secret])
    assert produce(project, olga).state == "produced" and verify_engagement(project).problem is None


def test_a_secret_that_is_too_short_is_refused(project, olga):
    (note,) = save(project, olga, "Stray.")
    response = erase(project, olga, f"/assertions/{note.assertion_id}", "erase #1", secrets=["a"])
    assert response.status_code == 400 and "too short" in response.json()["detail"]


def test_keys_can_be_left_elsewhere(project, olga):
    note, other = save(project, olga, "Built from 9fceb02d0ae598e9.", "Commit 9fceb02d0ae598e9 is live.")
    erase_note(note, olga, keys=False)
    assert current_version(other.assertion).content == "Commit 9fceb02d0ae598e9 is live."


@pytest.mark.parametrize("ticked", [False, True])
def test_ordinary_words_elsewhere_go_only_if_ticked(project, olga, ticked):
    set_purpose(project, olga, "Keep to the budget.")
    (other,) = save(project, olga, "The budget is £5,000.")
    artifact = produce(project, olga)
    (stray,) = save(project, olga, "Budget")
    shown = preview(stray, olga)
    offered = {item["place"]: item for item in shown["optional"]}
    assert {"The brief", "Note #1, whole"} <= set(offered) and not any(item["ticked"] for item in offered.values())
    assert shown["goes"] == []

    also = [offered[place]["id"] for place in ("The brief", "Note #1, whole")] if ticked else []
    assert ("Artifact A1" in places(preview(stray, olga, also=also)["goes"])) == ticked
    erase_note(stray, olga, reason="Not a budget.", also=also)
    assert purpose(project) == ("Keep to the [erased]." if ticked else "Keep to the budget.")
    assert (fresh(artifact).erased, other not in standing_versions(project)) == (ticked, ticked)
    assert verify_engagement(project).problem is None


def test_the_page_shows_a_named_secrets_reach_before_it_acts_and_heeds_an_untick(project, olga):
    (note,) = save(project, olga, "The gate opens at dawn.")
    set_purpose(project, olga, "Tell Quillon: the gate opens at dawn")
    (quoted,) = preview(note, olga)["optional"]
    assert quoted["ticked"]
    page, client = f"/projects/{project.id}/erase/notes/{note.assertion_id}", signed_in(olga)
    form = {"confirmation": "erase #1", "reason": "Wrong.", "secrets": "Quillon\r\n", "offered": quoted["id"]}
    first = client.post(page, form).text
    assert "Nothing was erased yet" in first and 'value="Wrong."' in first and "Quillon" in purpose(project)
    assert client.post(page, form | {"previewed": "Quillon"}).status_code == 302
    assert purpose(project) == "Tell [erased]: the gate opens at dawn"


def test_the_preview_tells_nothing_of_what_is_a_teammates_own_and_the_erasure_reaches_it(project, olga, carl):
    (note,) = hold(project, olga, "The shed key is lost.")
    before = preview(note, olga, secrets=["Oak Lodge"])
    assert say(carl, project, "Mum is at Oak Lodge. The shed key is lost.", Intent.ADD_KNOWLEDGE).held.is_private
    assert preview(note, olga, secrets=["Oak Lodge"]) == before
    erase_note(note, olga, secrets=["Oak Lodge"])
    assert not places_holding("oak lodge") and verify_engagement(project).problem is None
