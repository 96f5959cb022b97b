"""Set-up shared by the delegation tests."""

import re
from datetime import date

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from delegation.agents.decisions import issue_credential
from delegation.grants.actions import request_capability
from delegation.grants.decisions import give_grant
from delegation.grants.terms import Capability
from loomworks.engagements.models import ProjectRow
from loomworks.record.verification import verify_engagement
from rooms.considerations.actions import open_consideration
from rooms.memory.decisions import commit_note
from rooms.memory.decisions.marking import set_review_date
from rooms.memory.folders.actions import compare_folder, finish_sync, receive_files
from rooms.memory.folders.differences import Listed, Listing
from rooms.rendering.decisions import retire_render
from rooms.rendering.decisions.declaring import change_render_type
from rooms.rendering.models import RenderType
from tests.support import Api, acting, api_as, api_path, hold, run_jobs, save

DOCUMENT_JOBS = ("derive_manifestation", "produce_shape")


def ok(response):
    assert response.status_code < 300, response.content
    return response.json()


def token_for(project, issuer, name="scout"):
    return issue_credential(engagement=project, actor=acting(issuer), name=name)[1]


def agent_of(project, issuer, name="scout"):
    return Api(token_for(project, issuer, name))


def snapshot(project, person):
    made = ok(api_as(person).post(api_path(project, "/manifestations")))
    run_jobs(*DOCUMENT_JOBS)
    return made


def draft(project, person, shape_type="handbook"):
    api = api_as(person)
    made = ok(api.post(api_path(project, "/shapes"), {"shape_type": shape_type}))
    run_jobs(*DOCUMENT_JOBS)
    return ok(api.get(api_path(project, f"/shapes/{made['id']}")))


def artifact(project, person, shape_type="handbook"):
    api, shape = api_as(person), draft(project, person, shape_type)
    ok(
        api.post(
            api_path(project, f"/shapes/{shape['id']}/confirm"), {"version": shape["version"], "rationale": "Fine."}
        )
    )
    run_jobs("produce_render")
    return ok(api.get(api_path(project, "/renders")))["results"][0]


def inbox(person, kind=None):
    items = ok(api_as(person).get("/operator/inbox"))["results"]
    return [item for item in items if kind in (None, item["item_kind"])]


def respond(api, item, verb, **more):
    body = {"item_kind": item["item_kind"], "verb": verb, "version": item["version"], **more}
    return api.post(f"/operator/inbox/{item['item_id']}/respond", body)


def assert_whole(*engagements):
    assert [verify_engagement(engagement).problem for engagement in engagements] == [None] * len(engagements)


def retired_artifact(project, person):
    made = artifact(project, person)
    retire_render(engagement=project, actor=acting(person), render_id=made["id"], rationale="Wrong logo.")
    return made


def composition(project, person):
    """The review of a requirements specification that has a gap."""
    kind = RenderType.objects.get(engagement=project, shape_type__key="requirements")
    change_render_type(engagement=project, actor=acting(person), render_type_id=kind.id, reviewed=True)
    artifact(project, person, "requirements")
    run_jobs("review_render")


def make_approval(project, person):
    give_grant(actor=acting(person), capability=Capability.DERIVE_MANIFESTATION)
    request_capability(
        actor=acting(person), engagement=project, capability=Capability.DERIVE_MANIFESTATION, arguments={}
    )


def make_review(project, person):
    (note,) = save(project, person, "The licence runs out soon.")
    set_review_date(
        engagement=project, actor=acting(person), assertion_id=note.assertion_id, review_by=date(2001, 1, 1)
    )


# Inbox kind -> what makes one.
def make_drop(project, person):
    minutes = SimpleUploadedFile("stalls.txt", b"The fair has 40 stalls.")
    ok(api_as(person).post(api_path(project, "/uploads"), {"file": minutes}, MULTIPART_CONTENT))
    run_jobs("read_upload", "read_notes")


def make_deletion(project, person):
    who, listing = {"engagement": project, "actor": acting(person)}, {"name": "old", "place": "0" * 16, "named": True}
    folder = compare_folder(**who, listing=Listing(files=[Listed("bar.txt", "0" * 64, 1)], **listing)).folder
    file = SimpleUploadedFile("file", b"The bar shuts at ten.")
    receive_files(**who, folder_id=folder.id, place="0" * 16, files=[file], paths=["bar.txt"])
    run_jobs("read_upload")
    (passage,) = folder.files.get().upload.passages.all()
    commit_note(**who, assertion_id=passage.version.assertion_id, version=1)
    compare_folder(**who, listing=Listing(files=[], allow_deletions=True, **listing))
    finish_sync(**who, folder_id=folder.id)
    run_jobs("settle_folder")


MAKERS = {
    "approval": make_approval,
    "draft": lambda project, person: draft(project, person, "faq"),
    "composition": composition,
    "consideration": lambda project, person: open_consideration(
        engagement=project, actor=acting(person), question="Indoors?"
    ),
    "review": make_review,
    "deletion": make_deletion,
    "artifact": artifact,
    "drop": make_drop,
    "note": lambda project, person: hold(project, person, "Parking is free."),
}


def live_in(project, olga):
    """Fills the project, and gives for each `<thing>_id` of the URL table the id of such a thing in it."""
    save(project, olga, "The venue is Hall B.", "Doors open at six.", source="minutes")
    snapshot(project, olga)
    for make in MAKERS.values():
        make(project, olga)
    ok(api_as(olga).post(api_path(project, "/invitations"), {"designation": "contributor"}))
    plan = SimpleUploadedFile("plan.txt", b"Bring chairs.")
    ok(api_as(olga).post(api_path(project, "/uploads"), {"file": plan}, MULTIPART_CONTENT))
    run_jobs("read_upload")
    token_for(project, olga)
    models = {snake_case(model.__name__): model for model in apps.get_models() if issubclass(model, ProjectRow)}
    models |= {"group": models["manifestation_group"], "card": models["approval_card"], "item": models["assertion"]}
    rows = {name: model.objects.filter(engagement=project).first() for name, model in models.items()}
    rows["job"] = models["job"].objects.filter(engagement=project).exclude(label="").first()
    return {f"{name}_id": row.id for name, row in rows.items() if row}


def snake_case(name):
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
