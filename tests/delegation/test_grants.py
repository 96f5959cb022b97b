from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from delegation.grants import events
from delegation.grants.actions import Denied, Dispatched, NeedsApproval, request_capability
from delegation.grants.capabilities import CAPABILITIES
from delegation.grants.decisions import approve_card, confirm_grant, decline_card, give_grant, revoke_grant
from delegation.grants.holding import hold_grants_from_message
from delegation.grants.models import ApprovalCard, Grant
from delegation.grants.selectors import get_card
from delegation.grants.terms import Capability, Mode
from loomworks.accounts.actors import ActorKind, Channel, as_companion, as_person
from loomworks.engagements.models import Designation, Membership
from loomworks.errors import Conflict, Forbidden, Invalid, NotFound
from loomworks.jobs.models import Job
from loomworks.record.models import Event, Text
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement
from loomworks.teams.notifications.models import Notification
from rooms.memory.actions import revise_note
from rooms.memory.decisions import commit_note
from rooms.memory.models import How
from tests.archive.erasing import erase_note
from tests.delegation.making import DOCUMENT_JOBS, artifact, assert_whole, draft, inbox, ok, retired_artifact, snapshot
from tests.support import acting, api_as, api_path, at_once, hold, outside_agent, run_jobs, save, signed_in

DERIVE, DRAFT, REVISE, RENDER = Capability
HANDBOOK = {"shape_type": "handbook"}


@pytest.fixture(autouse=True)
def notes(project, olga):
    return save(project, olga, "The venue is Hall B.", "Doors open at six.")


def say(person, message, project=None):
    return hold_grants_from_message(actor=acting(person), message=message, engagement=project)


def allow(person, message, project=None):
    (grant,) = say(person, message, project).grants
    return confirm_grant(actor=acting(person), grant_id=grant.id)


def ask(person, project, capability=DRAFT, arguments=HANDBOOK, **more):
    return request_capability(
        actor=acting(person), engagement=project, capability=capability, arguments=arguments, **more
    )


def approve(person, outcome):
    return approve_card(actor=acting(person), card_id=outcome.card.id)


def work():
    return Job.objects.filter(kind__in=DOCUMENT_JOBS)


def test_the_table_is_complete_and_only_deriving_can_be_pre_authorised():
    assert set(CAPABILITIES) == set(Capability)
    assert [key for key, entry in CAPABILITIES.items() if not entry.per_action_only] == [DERIVE]


def test_a_grant_is_a_held_note_in_your_space_scoped_to_where_it_was_said(project, olga):
    inside, outside = (say(olga, "You can draft specs", place).grants[0] for place in (project, None))
    assert (inside.engagement, inside.state, inside.mode) == (olga.space, "held", Mode.PER_ACTION)
    assert (inside.scope_id, outside.scope_id) == (project.id, None)
    assert say(olga, "You can revise drafts in Harbour Festival").grants[0].scope_id == project.id
    assert not say(olga, "you may draft specifications", project).changed
    assert say(olga, "You can park behind the shed", project) is None
    assert_whole(olga.space)


@pytest.mark.parametrize("message", ["You can draft specs in this project", "You can draft specs until 2001-01-01"])
def test_terms_that_cannot_be_met_hold_nothing(olga, message):
    with pytest.raises(Invalid):
        say(olga, message)
    assert not Grant.objects.exists()


def test_pre_authorising_a_draft_is_refused_in_words_in_code_and_in_the_database(project, olga):
    held = say(olga, "You can draft specifications without asking", project)
    assert held.grants[0].mode == Mode.PER_ACTION and "cannot be given in advance" in held.notices[0]
    with pytest.raises(Invalid, match="in advance"):
        give_grant(actor=acting(olga), capability=DRAFT, mode=Mode.PRE_AUTHORIZED)
    (note,) = hold(olga.space, olga, "Anything")
    with pytest.raises(IntegrityError), transaction.atomic():
        Grant.objects.create(engagement=olga.space, version=note, capability=DRAFT, mode=Mode.PRE_AUTHORIZED)


def reword(person, grant):
    held = revise_note(
        engagement=person.space,
        actor=acting(person),
        assertion=grant.version.assertion,
        version=1,
        content="No.",
        how=How.TYPED,
    )
    commit_note(engagement=person.space, actor=acting(person), assertion_id=grant.id, version=held.number)


DENIALS = {
    "not allowed": lambda person: allow(person, "You can render artifacts"),
    "only held": lambda person: say(person, "You can draft specs"),
    "revoked": lambda person: revoke_grant(actor=acting(person), grant_id=allow(person, "You can draft specs").id),
    "reworded": lambda person: reword(person, allow(person, "You can draft specs")),
    "another kind": lambda person: allow(person, "You can draft FAQs"),
    "another project": lambda person: allow(
        person, "You can draft specs", create_engagement(name="B", actor=acting(person))
    ),
}


@pytest.mark.parametrize(("why", "arrange"), DENIALS.items(), ids=DENIALS)
def test_the_default_is_to_deny(project, olga, why, arrange):
    arrange(olga)
    denial = ask(olga, project)
    assert isinstance(denial, Denied) and why in denial.reason
    assert signed_in(olga).get(denial.do_it_yourself_url).status_code == 200
    assert not ApprovalCard.objects.exists() and not work().exists()


def test_an_expired_or_used_up_grant_is_denied(project, olga, monkeypatch):
    allow(olga, "You can draft specs for 1 hour")
    allow(olga, "You can take snapshots without asking, just once")
    assert isinstance(ask(olga, project, DERIVE, {}), Dispatched)
    assert "used up" in ask(olga, project, DERIVE, {}).reason
    later = timezone.now() + timedelta(hours=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "expired" in ask(olga, project).reason


def test_a_grant_serves_only_its_grantor_and_only_within_their_rights(project, olga, carl, dana):
    for person in (olga, dana):
        allow(person, "You can draft specs")
    assert "not allowed" in ask(carl, project).reason
    assert "Domain Expert" in ask(dana, project).reason
    agent = outside_agent(project, olga)
    assert isinstance(request_capability(actor=agent, engagement=project, capability=DRAFT, arguments=HANDBOOK), Denied)
    with pytest.raises(Forbidden):
        hold_grants_from_message(actor=agent, message="You can take snapshots", engagement=project)


@pytest.mark.parametrize(
    ("capability", "job_kind"),
    [(DERIVE, "derive_manifestation"), (DRAFT, "produce_shape"), (REVISE, "produce_shape"), (RENDER, "produce_render")],
)
def test_the_sentence_in_a_denial_grants_it_and_each_dispatcher_works(project, olga, capability, job_kind):
    snapshot(project, olga)
    arguments = {
        DERIVE: lambda: save(project, olga, "Parking is free.") and {},
        DRAFT: lambda: HANDBOOK,
        REVISE: lambda: {"shape_id": draft(project, olga)["id"]},
        RENDER: lambda: {"shape_id": retired_artifact(project, olga)["shape_id"]},
    }[capability]()
    allow(olga, ask(olga, project, capability, arguments).grant_sentence, project)
    offered = ask(olga, project, capability, arguments)
    assert isinstance(offered, NeedsApproval) and len(offered.card.steps) == 1
    assert not Job.objects.filter(kind=job_kind, state=Job.State.QUEUED).exists()
    card = approve(olga, offered)
    assert (card.status, card.job.kind) == ("queued", job_kind)
    run_jobs(job_kind)
    assert get_card(person=olga, card_id=card.id).status == "done"
    assert_whole(project, olga.space)


def test_a_draft_with_no_current_snapshot_says_so_and_includes_the_derive(project, olga):
    allow(olga, "You can draft specs")
    offered = ask(olga, project)
    assert "no snapshot" in offered.notice and len(offered.card.steps) == 2
    assert approve(olga, offered).status == "queued"
    run_jobs(*DOCUMENT_JOBS)
    assert len(inbox(olga, "draft")) == 1
    assert get_card(person=olga, card_id=offered.card.id).status == "done"
    save(project, olga, "Parking is free.")
    assert "out of date" in ask(olga, project, arguments={"shape_type": "faq"}).notice


def test_no_card_renders_an_unconfirmed_draft_or_what_is_already_rendered(project, olga):
    snapshot(project, olga)
    allow(olga, "You can render artifacts")
    with pytest.raises(Conflict, match="a person has confirmed"):
        ask(olga, project, RENDER, {"shape_id": draft(project, olga)["id"]})
    artifact(project, olga)
    with pytest.raises(Conflict, match="already rendered"):
        ask(olga, project, RENDER, {})


def test_a_delegated_event_names_the_grant_its_terms_and_the_approver(project, olga):
    grant = allow(olga, "You can take snapshots", project)
    card = approve(olga, ask(olga, project, DERIVE, {}))
    event = card.job.authorised_by
    assert (event.actor_kind, event.responsible) == (ActorKind.COMPANION, olga)
    assert (event.authority["grant"], event.authority["grant_version"]) == (str(grant.id), 1)
    assert (event.authority["approver"], event.authority["terms"]["mode"]) == (str(olga.id), Mode.PER_ACTION)


def test_a_pre_authorised_derive_runs_at_once_and_reports_a_failure(project, olga):
    allow(olga, "Feel free to take snapshots without asking")
    card = ask(olga, project, DERIVE, {}).card
    assert card.status == "queued" and card.job.authorised_by.authority["approver"] is None
    work().update(state=Job.State.FAILED, error="Out of thread.")
    assert get_card(person=olga, card_id=card.id).status == "failed"
    assert "Out of thread." in signed_in(olga).get(f"/approvals/{card.id}").text


def test_asking_twice_makes_one_card_and_one_notification(project, olga):
    allow(olga, "You can draft specs")
    first, second = ask(olga, project), ask(olga, project)
    assert (second.card, second.changed) == (first.card, False)
    assert Notification.objects.filter(kind=Notification.Kind.APPROVAL_NEEDED, person=olga).count() == 1


CHANGES_SINCE = {
    "revoked": (lambda carl, grant: revoke_grant(actor=acting(carl), grant_id=grant.id), Forbidden),
    "demoted": (
        lambda carl, grant: Membership.objects.filter(person=carl).update(designation=Designation.DOMAIN_EXPERT),
        Forbidden,
    ),
    "left": (lambda carl, grant: Membership.objects.filter(person=carl).update(ended_at=timezone.now()), NotFound),
}


@pytest.mark.parametrize(("change", "refusal"), CHANGES_SINCE.values(), ids=CHANGES_SINCE)
def test_approving_re_checks_the_grant_and_the_membership(project, carl, change, refusal):
    grant = allow(carl, "You can draft specs")
    offered = ask(carl, project)
    change(carl, grant)
    with pytest.raises(refusal):
        approve(carl, offered)
    assert not work().exists()


def test_only_the_person_themself_approves_or_gives_force(project, olga, carl):
    grant = allow(olga, "You can draft specs")
    card = ask(olga, project).card
    for actor in (as_companion(olga), outside_agent(project, olga), as_person(olga, Channel.API, may_decide=False)):
        for decide in (approve_card, decline_card):
            with pytest.raises(Forbidden):
                decide(actor=actor, card_id=card.id)
        with pytest.raises(Forbidden):
            give_grant(actor=actor, capability=DERIVE)
    with pytest.raises(NotFound):
        approve_card(actor=acting(carl), card_id=card.id)
    with pytest.raises(NotFound):
        revoke_grant(actor=acting(carl), grant_id=grant.id)


def test_a_declined_card_never_runs(project, olga):
    allow(olga, "You can draft specs")
    offered = ask(olga, project)
    decline_card(actor=acting(olga), card_id=offered.card.id)
    with pytest.raises(Conflict, match="already declined"):
        approve(olga, offered)
    assert not work().exists()
    ApprovalCard.objects.update(state=ApprovalCard.State.PENDING)
    assert not verify_engagement(project).is_whole


@pytest.mark.django_db(transaction=True)
def test_two_approvals_at_once_run_it_once(project, olga):
    allow(olga, "You can take snapshots")
    offered = ask(olga, project, DERIVE, {})
    assert [card.status for card in at_once(*[lambda: approve(olga, offered)] * 2)] == ["queued"] * 2
    assert work().count() == Event.objects.filter(kind=events.APPROVED.name).count() == 1


def test_a_card_for_a_draft_that_has_moved_on_runs_nothing(project, olga):
    snapshot(project, olga)
    shape = draft(project, olga)
    allow(olga, "You can revise drafts")
    offered = ask(olga, project, REVISE, {"shape_id": shape["id"]}, instruction="Drop: The vault opens at dawn.")
    ok(
        api_as(olga).post(
            api_path(project, f"/shapes/{shape['id']}/confirm"), {"version": shape["version"], "rationale": "OK"}
        )
    )
    with pytest.raises(Conflict):
        approve(olga, offered)
    assert get_card(person=olga, card_id=offered.card.id).status == "pending"
    erase_note(hold(project, olga, "The vault opens at dawn.")[0], olga)
    assert "vault" not in Text.objects.get(id=offered.card.instruction_id).body


def test_the_permissions_page_and_routes(project, olga):
    client, api = signed_in(olga), api_as(olga)
    terms = {"capability": DRAFT, "mode": Mode.PRE_AUTHORIZED, "project": project.id, "last_day": "2999-01-01"}
    assert "cannot be given in advance" in client.post("/settings/permissions", terms).text
    assert "In force" in client.post("/settings/permissions", terms | {"mode": Mode.PER_ACTION}, follow=True).text
    assert "Revoked" in client.post(f"/grants/{Grant.objects.get().id}/revoke").text
    made = ok(api.post("/api/v1/grants", {"capability": DERIVE, "expires_at": "2999-01-01T09:00:00+09:00"}))
    assert ok(api.post(f"/api/v1/grants/{made['id']}/revoke"))["state"] == "revoked"
    assert ok(api.get("/api/v1/grants"))["count"] == 2
    assert_whole(olga.space)
