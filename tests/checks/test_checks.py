from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse
from django.utils import timezone

from loomworks.inference import local
from loomworks.jobs.models import Job
from loomworks.record.erasure import Erasure
from loomworks.record.models import Event
from rooms.memory.actions import NewNote
from rooms.memory.checks import jobs
from rooms.memory.checks.erase import erase
from rooms.memory.checks.models import TextCheck
from rooms.memory.checks.sentences import MOST_SENTENCES, sentences_to_check
from tests.support import api_as, api_path, correct, hold, run_jobs, save, signed_in

pytestmark = pytest.mark.usefixtures("entailer")
SEATS, DOGS = "The hall seats 120.", "Dogs are not allowed in the hall."
LONG = "\n".join([SEATS] * 21)


@pytest.fixture
def notes(project, olga):
    return save(project, olga, SEATS, f"The doors are blue. {DOGS}", NewNote("Our margin is 38%.", internal=True))


@pytest.fixture
def post(project, olga, notes):
    return lambda text, **more: api_as(olga).post(api_path(project, "/checks"), {"text": text, **more})


def only(response):
    (sentence,) = response.json()["sentences"]
    return sentence["verdict"], [warning["code"] for warning in sentence["warnings"]]


def test_each_sentence_gets_a_verdict_and_its_words_and_nothing_is_written(post, project, olga):
    hold(project, olga, "Parking is free.")
    events = Event.objects.count()
    found = post("There are 120 seats in the hall. Dogs are allowed in the hall.\n- Parking is free.").json()
    assert [(each["verdict"], [note["quotation"] for note in each["sources"]]) for each in found["sentences"]] == [
        ("supported", [SEATS]),
        ("contradicted", [DOGS]),
        ("not_in_record", []),
    ]
    assert (Event.objects.count(), TextCheck.objects.count()) == (events, 0)


def test_support_that_is_only_internal_is_warned_of(post, project, olga):
    assert only(post("Our margin is 38 percent.")) == ("supported", ["internal"])
    save(project, olga, "Sales are up. Our margin is 38 per cent.")
    assert only(post("Our margin is 38 percent.")) == ("supported", [])


def test_support_that_has_been_corrected_is_no_support(post, notes, olga):
    correct(notes[0], olga, "The hall seats 90.")
    assert only(post(SEATS)) == ("contradicted", ["corrected"])


def test_note_ids_limit_the_evidence_to_this_projects_saved_notes(post, notes, olga):
    assert only(post(SEATS, note_ids=[notes[2].assertion_id])) == ("not_in_record", [])
    (own,) = save(olga.space, olga, SEATS)
    assert post(SEATS, note_ids=[own.assertion_id]).status_code == 404


def test_what_could_not_be_judged_says_so(post, settings):
    assert only(post("In der Halle sind keine Hunde erlaubt.")) == ("not_in_record", ["unchecked"])
    settings.ENTAILMENT_MODEL = "off"
    assert only(post("There is room for 120 in the hall.")) == ("not_in_record", ["unchecked"])
    assert only(post(SEATS)) == ("supported", [])


def test_a_check_waits_for_a_model_that_is_on_its_way(post, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(local, "model_status", lambda role: local.ModelStatus(role, "downloading"))
        response = post(SEATS)
        jobs.tend_checks()
        assert (response.status_code, TextCheck.objects.get().state) == (202, "waiting")
    jobs.tend_checks()
    run_jobs("check_text")
    assert TextCheck.objects.get().findings[0]["verdict"] == "supported"


def test_a_long_text_is_a_job_that_only_its_asker_can_read(post, project, olga, carl, monkeypatch):
    monkeypatch.setattr(jobs, "SECONDS_PER_TURN", 0)
    started = post(LONG)
    path = api_path(project, f"/checks/{started.json()['id']}")
    assert (started.status_code, started.json()["total"]) == (202, 21)
    run_jobs("check_text")
    done = api_as(olga).get(path).json()
    assert (done["state"], len(done["sentences"])) == ("done", 21)
    assert api_as(carl).get(path).status_code == api_as(carl).post(f"{path}/forget").status_code == 404
    assert api_as(carl).get(api_path(project, "/checks")).json()["count"] == 0


@pytest.mark.parametrize("end", ["forget", "expire", "erase"])
def test_a_stored_text_goes(post, project, olga, notes, end):
    check_id = post(LONG).json()["id"]
    if end == "forget":
        api_as(olga).post(api_path(project, f"/checks/{check_id}/forget"))
    elif end == "expire":
        TextCheck.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
        jobs.tend_checks()
    else:
        erase(Erasure(project, assertion_ids=frozenset([notes[0].assertion_id])))
    run_jobs("check_text")
    assert not TextCheck.objects.exists() and not Job.objects.filter(kind="check_text").exists()


def test_a_failed_job_is_told(post):
    post(LONG)
    Job.objects.update(state=Job.State.FAILED)
    jobs.tend_checks()
    assert TextCheck.objects.get().state == "failed"


@pytest.mark.parametrize(("data", "state"), [(b"# Venue\n\nThe hall seats 90.\n", "done"), (b"%PDF-1.4 x", "failed")])
def test_a_file_is_read_by_the_job_and_not_kept(project, olga, notes, data, state):
    file = {"file": SimpleUploadedFile("notice.md" if state == "done" else "notice.pdf", data)}
    check_id = api_as(olga).post(api_path(project, "/checks/file"), file, MULTIPART_CONTENT).json()["id"]
    run_jobs("check_text")
    found = api_as(olga).get(api_path(project, f"/checks/{check_id}")).json()
    assert (found["state"], bool(found["error"]), TextCheck.objects.get().file) == (state, state == "failed", None)
    assert ("contradicted" in [each["verdict"] for each in found["sentences"]]) == (state == "done")


@pytest.mark.parametrize("text", ["…", "Go.\n" * (MOST_SENTENCES + 1), "a\x00"], ids=len)
def test_a_bad_text_is_refused(post, text):
    assert post(text).status_code == 400


def test_claude_may_judge_but_must_quote_and_cannot_vouch_for_a_figure(post, notes, fake_model):
    def judged(text, quotation):
        fake_model.reply({"judgments": [{"pair": 0, "relation": "supported", "quotation": quotation}]})
        return only(post(text, note_ids=[notes[0].assertion_id]))[0]

    assert judged("Im Saal gibt es Platz für 120 Gäste.", "seats 120") == "supported"
    assert judged("Im Saal gibt es Platz für 120 Gäste.", "room for 120") == "not_in_record"
    assert judged("Im Saal gibt es Platz für 900 Gäste.", "seats 120") == "not_in_record"


def test_the_page_shows_verdicts_and_keeps_text_as_text(project, dana, notes):
    url = reverse("checks:check", args=[project.id])
    page = signed_in(dana).post(url, {"text": "The hall seats 90.\n<b>Bold</b> claims."}).text
    assert all(words in page for words in ("Contradicted", SEATS, "&lt;b&gt;Bold", "1 not in the record"))
    assert "Stop and delete" in signed_in(dana).post(url, {"text": LONG}).text


def test_wrapped_lines_are_one_sentence_and_list_items_are_not():
    text = "# Notice\nThe hall is open on\nweekdays only.\n1. Bring a chair\n2. Bring a rug"
    assert sentences_to_check([text]) == [
        "Notice",
        "The hall is open on weekdays only.",
        "Bring a chair",
        "Bring a rug",
    ]
