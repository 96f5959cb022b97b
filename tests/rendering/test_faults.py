"""Whatever goes wrong, there is exactly one render, or a visible failure that can be retried."""

import errno
from datetime import timedelta

import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone

from loomworks.jobs.models import Job
from loomworks.jobs.runner import run_job
from loomworks.jobs.sweep import resend_stalled_jobs
from loomworks.record.events import ERASED
from loomworks.record.log import append_event
from loomworks.record.models import Event
from loomworks.teams.notifications.models import Notification
from rooms.rendering import events, jobs
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render, RenderFile
from rooms.rendering.storage import stored_names
from tests.rendering.producing import confirm, download, fresh, problems
from tests.shaping.drafting import draft
from tests.support import acting, api_as, api_path, run_jobs, signed_in


@pytest.fixture
def render(project, olga, notes, handbook_type):
    return confirm(draft(project, olga), olga)


@pytest.fixture
def midway(monkeypatch):
    """Makes something happen once, after the first file is stored and before the last."""

    def arrange(happening):
        usual = FORMATS["md"]

        def interrupted(document):
            FORMATS["md"] = usual
            happening()
            return usual.materialize(document)

        monkeypatch.setitem(FORMATS, "md", usual._replace(materialize=interrupted))

    return arrange


def raising(error):
    def happening(*_):
        raise error

    return happening


def expire_the_lease():
    Job.objects.filter(state="running").update(lease_expires_at=timezone.now() - timedelta(seconds=1))
    resend_stalled_jobs()


def assert_produced_once(render):
    assert fresh(render).status == "produced"
    assert Render.objects.count() == Event.objects.filter(kind=events.PRODUCED.name).count() == 1
    assert stored_names(render) == {each.file.name for each in RenderFile.objects.all()}
    assert problems(render.engagement) == []


def test_a_renderer_that_raises_shows_as_failed_with_a_reason_and_retry(project, olga, render, midway):
    midway(raising(RuntimeError("boom")))
    run_jobs("produce_render")
    api, browser = api_as(olga), signed_in(olga)
    listed = api.get(api_path(project, f"/renders/{render.id}")).json()
    assert listed["state"] == "failed"
    assert "RuntimeError" in listed["error"]
    assert api.get(api_path(project, f"/renders/{render.id}/download/html")).json()["code"] == "not_produced"
    assert api.get("/api/v1/library").json()["count"] == 0
    assert not Notification.objects.filter(kind="ready", url__contains=str(render.id)).exists()
    page = browser.get(f"/projects/{project.id}/rendering").text
    assert "RuntimeError" in page
    assert "Retry" in page
    assert "/download/" not in page
    browser.post(f"/projects/{project.id}/jobs/{render.job_id}/retry")
    run_jobs("produce_render")
    assert_produced_once(render)


def test_a_store_that_refuses_writes_keeps_nothing_and_asking_again_retries(project, olga, render, midway):
    with pytest.MonkeyPatch.context() as patch:
        midway(lambda: patch.setattr(FileSystemStorage, "_save", raising(OSError(errno.ENOSPC, "No space left"))))
        run_jobs("produce_render")
    assert "No space left" in fresh(render).error
    assert stored_names(render) == set()
    api_as(olga).post(api_path(project, f"/shapes/{render.shape_id}/render"))
    run_jobs("produce_render")
    assert_produced_once(render)


def test_a_job_delivered_twice_runs_once(render, midway):
    midway(lambda: run_job(render.job_id))
    run_job(render.job_id)
    run_job(render.job_id)
    assert_produced_once(render)


def test_a_killed_worker_is_replaced_and_its_files_are_cleared(render, midway):
    midway(raising(SystemExit()))
    with pytest.raises(SystemExit):
        run_job(render.job_id)
    assert (fresh(render).status, len(stored_names(render))) == ("producing", 1)
    expire_the_lease()
    run_jobs("produce_render")
    assert_produced_once(render)


def test_a_worker_that_lost_its_lease_does_not_disturb_the_one_that_finished(olga, render, midway):
    midway(lambda: (expire_the_lease(), run_jobs("produce_render")))
    run_job(render.job_id)
    assert_produced_once(render)
    assert b"ferry" in download(api_as(olga), render, "md")


def test_files_made_from_text_that_was_erased_meanwhile_are_not_kept(project, olga, render, midway, monkeypatch):
    midway(lambda: append_event(engagement=project, actor=acting(olga), kind=ERASED, subject_id=project.id))
    attempts = []
    write = jobs._write_files
    monkeypatch.setattr(jobs, "_write_files", lambda *given: attempts.append(given[2]) or write(*given))
    run_jobs("produce_render")
    assert len(attempts) == 2 and stored_names(render) == {str(each.file) for each in attempts[1]}


def test_verify_and_download_both_notice_a_file_that_was_changed_or_lost(project, olga, render):
    run_jobs("produce_render")
    html, markdown = RenderFile.objects.order_by("format")
    with default_storage.open(html.file.name, "ab") as file:
        file.write(b"forged")
    default_storage.delete(markdown.file.name)
    assert len(problems(project)) == 2
    assert api_as(olga).get(api_path(project, f"/renders/{render.id}/download/md")).json()["code"] == "file_missing"


def test_verify_notices_a_state_that_no_event_explains(project, render):
    run_jobs("produce_render")
    Render.objects.update(state="retired")
    assert "the state of render" in problems(project)[0]
    Render.objects.update(state="produced", erased=True)
    RenderFile.objects.all().delete()
    assert "the files of render" in problems(project)[0]
