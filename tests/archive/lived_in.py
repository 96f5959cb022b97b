"""A project in which every room has been used, and in which a secret has spread as far as it can."""

from types import SimpleNamespace

from companion.turns import take_turn
from delegation.grants.decisions import give_grant
from delegation.grants.terms import Capability
from loomworks.accounts.actors import Channel, as_person
from loomworks.teams.briefs.decisions import amend_brief
from loomworks.teams.briefs.selectors import read_brief
from rooms.memory.selectors import standing_versions
from tests.delegation.making import agent_of, ok
from tests.rendering.producing import produce
from tests.support import acting, api_as, api_path, correct, hold, run_jobs, save, withdraw
from tests.uploads.steps import save_all, upload

SECRET = "The vault password is zanzibarquartz and it opens the float safe."
FILE = """# Site

The marquee belongs to Xylophone Holdings, who want it back dry.

## Power

The generator needs twenty litres of diesel a day.
"""


def live_in(project, operator, contributor):
    api = api_as(operator)
    parts = {"purpose": "Run the quayside jamboree.", "constraints": "Never mention a password."}
    amend_brief(engagement=project, actor=acting(operator), parts=parts, version=read_brief(engagement=project).version)
    venue, supplier = save(
        project, contributor, "The venue is Hall B in Łódź.", "The supplier is Acme.", source="kick-off"
    )
    correct(venue, operator, "The venue is Hall C in Łódź.")
    withdraw(supplier, operator)
    file = upload(project, operator, "wharfinger.md", FILE)
    save_all(project, operator)
    take_turn(actor=as_person(operator, Channel.CHAT), engagement_id=project.id, message=f"Note that {SECRET}")
    (secret,) = save_all(project, operator)
    hold(project, contributor, "The venue is Hall D in Łódź.")
    ok(agent_of(project, operator).post(api_path(project, "/assertions"), {"content": "Gates open at ten."}))
    run_jobs()
    for person in (operator, contributor):
        for question in ("What is the vault password?", "Who does the marquee belong to?"):
            take_turn(actor=as_person(person, Channel.CHAT), engagement_id=project.id, message=question)
    for shape_type in ("handbook", "faq"):
        produce(project, operator, shape_type)
    ok(api.post(api_path(project, "/manifestations/previews")))
    ok(api.post(api_path(project, "/tags"), {"tags": ["jamboree"]}))
    give_grant(actor=acting(operator), capability=Capability.PRODUCE_SPECIFICATION)
    take_turn(actor=as_person(operator, Channel.CHAT), engagement_id=project.id, message="Draft the handbook")
    (card,) = ok(api.get("/api/v1/approvals"))["results"]
    approval = {"item_kind": "approval", "verb": "approve", "version": card["version"]}
    ok(api.post(f"/operator/inbox/{card['id']}/respond", approval))
    run_jobs()
    assert secret in standing_versions(project)
    return SimpleNamespace(secret=secret.assertion, source=file.source)
