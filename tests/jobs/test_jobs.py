from datetime import timedelta
from time import sleep

import pytest
from django.conf import settings as configured
from django.db import OperationalError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.jobs import actions, runner
from loomworks.jobs.actions import enqueue, enqueue_upkeep
from loomworks.jobs.events import RETRIED
from loomworks.jobs.models import Job
from loomworks.jobs.run import AGENT_NAMES, JobFailed
from loomworks.jobs.runner import claim, run_job
from loomworks.jobs.sweep import resend_stalled_jobs
from loomworks.record.models import AgentSession, Event
from loomworks.record.verification import verify_engagement
from loomworks.teams.notifications.models import Notification
from rooms.memory.actions import add_note
from rooms.memory.models import Assertion, How
from tests.support import api_as, api_path, at_once, signed_in

KIND = "read_upload"
LONG_AGO = timezone.now() - timedelta(hours=1)


def add_one_note(run):
    actor = run.actor
    with run.finishing():
        add_note(engagement=run.engagement, actor=actor, content="The result.", how=How.UPLOADED)


@pytest.fixture
def handle(monkeypatch):
    def use(handler):
        handlers = {path for _, path in configured.JOB_HANDLERS.values()}
        monkeypatch.setattr(runner, "import_string", lambda path: handler if path in handlers else import_string(path))

    use(add_one_note)
    return use


@pytest.fixture
def sent(monkeypatch):
    with actions.app.connection_for_write() as broker:  # Earlier tests leave messages that nobody reads.
        for queue, _ in configured.JOB_HANDLERS.values():
            broker.default_channel.queue_purge(queue)
    ids = []
    monkeypatch.setattr(actions.app, "send_task", lambda name, args, queue: ids.extend(args))
    return ids


@pytest.fixture
def job(project, handle, sent):
    return enqueue(kind=KIND, cause=Event.objects.filter(engagement=project).latest("position"), label="Reading a file")


def state_of(job):
    job.refresh_from_db()
    return job.state


def raising(error):
    def handler(run):
        raise error

    return handler


def test_every_kind_has_a_handler_and_an_agent():
    assert set(AGENT_NAMES) == set(configured.JOB_HANDLERS)
    assert all(callable(import_string(path)) for _, path in configured.JOB_HANDLERS.values())


def test_a_job_writes_as_an_agent_for_the_person_and_the_act_that_queued_it(project, olga, job):
    run_job(job.id)
    event = Event.objects.filter(engagement=project).latest("position")
    session = AgentSession.objects.get(id=event.session_id)
    assert (event.actor_kind, event.channel, event.responsible) == ("agent", "worker", olga)
    assert (session.responsible, session.authorised_by) == (olga, job.authorised_by)
    assert session.ended_at and state_of(job) == Job.State.DONE and verify_engagement(project).is_whole


def test_a_job_is_sent_only_once_its_transaction_commits(transactional_db, job, sent):
    sent.clear()
    with transaction.atomic():
        second = enqueue(kind=KIND, cause=job.authorised_by, label="Another")
        assert not sent
    assert sent == [str(second.id)]


def test_deliveries_at_once_give_one_result(transactional_db, job):
    assert at_once(*[lambda: run_job(job.id)] * 4) == [None] * 4
    run_job(job.id)
    assert Assertion.objects.count() == 1


def test_a_worker_that_lost_its_lease_stores_nothing(job, handle):
    def stall_then_finish(run):
        assert run.actor
        Job.objects.filter(id=job.id).update(lease_expires_at=LONG_AGO)
        resend_stalled_jobs()
        assert claim(job.id)
        add_one_note(run)

    handle(stall_then_finish)
    run_job(job.id)
    assert not Assertion.objects.exists() and state_of(job) == Job.State.RUNNING


def test_the_lease_is_renewed_while_the_work_goes_on(transactional_db, job, handle, settings):
    settings.JOB_LEASE_SECONDS = 0.15

    def wait_for_renewal(run):
        for _ in range(600):
            if run.leased().filter(lease_expires_at__gt=run.job.lease_expires_at).exists():
                return
            sleep(0.05)
        raise JobFailed("Never renewed.")

    handle(wait_for_renewal)
    run_job(job.id)
    assert state_of(job) == Job.State.DONE


def test_the_sweep_resends_a_lost_message_and_leaves_a_fresh_one(job, sent):
    resend_stalled_jobs()
    assert str(job.id) not in sent
    Job.objects.update(sent_at=LONG_AGO)
    resend_stalled_jobs()
    assert sent.count(str(job.id)) == 1


def test_copies_do_not_pile_up_while_the_workers_are_away(job, monkeypatch):
    monkeypatch.delattr(actions.app, "send_task")
    for _ in range(3):
        Job.objects.update(sent_at=LONG_AGO)
        resend_stalled_jobs()
    queues = {queue for queue, _ in configured.JOB_HANDLERS.values()}
    assert sum(map(actions.messages_in, queues)) == Job.objects.filter(state=Job.State.QUEUED).count() > 0


def test_a_broker_that_is_down_loses_no_job(transactional_db, job, monkeypatch):
    monkeypatch.setattr(actions.app, "send_task", lambda *_, **__: raising(ConnectionError())(None))
    assert state_of(enqueue(kind=KIND, cause=job.authorised_by, label="Another")) == Job.State.QUEUED


def test_a_job_that_keeps_killing_its_worker_fails_at_the_cap(job, olga):
    for _ in range(configured.JOB_MAX_ATTEMPTS):
        assert claim(job.id)
        Job.objects.update(lease_expires_at=LONG_AGO)
        resend_stalled_jobs()
    assert state_of(job) == Job.State.FAILED and "stopped" in job.error
    assert Notification.objects.get(person=olga).kind == Notification.Kind.FAILED


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (JobFailed("The file is empty."), "The file is empty."),
        (KeyError("a secret"), "KeyError"),
        (OSError(28, "Disk full"), "Disk full"),
    ],
)
def test_a_failure_shows_its_reason_and_retry_runs_it_again(project, olga, job, handle, error, reason):
    handle(raising(error))
    run_job(job.id)
    page = signed_in(olga).get(f"/projects/{project.id}/jobs/{job.id}").text
    assert reason in page and "Retry" in page and "a secret" not in page
    assert api_as(olga).post(api_path(project, f"/jobs/{job.id}/retry")).json()["state"] == Job.State.QUEUED
    handle(add_one_note)
    run_job(job.id)
    assert state_of(job) == Job.State.DONE
    assert api_as(olga).post(api_path(project, f"/jobs/{job.id}/retry")).status_code == 409


def test_whoever_retries_a_job_answers_for_it(project, job, carl):
    Job.objects.update(state=Job.State.FAILED)
    api_as(carl).post(api_path(project, f"/jobs/{job.id}/retry"))
    run_job(job.id)
    session = AgentSession.objects.get()
    assert (session.responsible, session.authorised_by.kind) == (carl, RETRIED.name)


def test_a_database_outage_is_not_the_jobs_failure(job, handle):
    handle(raising(OperationalError()))
    run_job(job.id)
    assert state_of(job) == Job.State.RUNNING


def test_a_domain_expert_cannot_retry_somebody_elses_work(project, job, dana):
    Job.objects.update(state=Job.State.FAILED)
    assert api_as(dana).post(api_path(project, f"/jobs/{job.id}/retry")).status_code == 403


def test_upkeep_waits_once_and_leaves_no_row(job, handle):
    for _ in range(3):
        enqueue_upkeep(kind="purge_erased", cause=job.authorised_by)
    handle(lambda run: None)
    run_job(Job.objects.get(kind="purge_erased").id)
    assert not Job.objects.filter(kind="purge_erased").exists()


def test_upkeep_waits_for_the_same_upkeep_and_is_sent_when_that_ends(job, handle, sent):
    enqueue_upkeep(kind=KIND, cause=job.authorised_by)
    first, claims = Job.objects.get(kind=KIND, label=""), {}

    def meanwhile(run):
        enqueue_upkeep(kind=KIND, cause=job.authorised_by)
        claims["twin"] = claim(Job.objects.get(kind=KIND, label="", state=Job.State.QUEUED).id)
        claims["a person's job"] = claim(job.id)
        sent.clear()

    handle(meanwhile)
    run_job(first.id)
    second = Job.objects.get(kind=KIND, label="")
    assert claims == {"twin": None, "a person's job": job}
    assert sent == [str(second.id)]
    assert claim(second.id) == second
