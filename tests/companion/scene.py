"""A person at the Companion, and the states that a project can be in when they speak."""

from datetime import timedelta

from django.apps import apps
from django.core.files.base import ContentFile
from django.db import DatabaseError, connection
from django.utils import timezone

from companion.intents import Intent
from companion.models import Conversation, Proposal, Turn
from companion.turns import take_turn
from delegation.grants.decisions import give_grant
from delegation.grants.terms import Capability, Mode
from loomworks.accounts.actors import Channel, as_person
from loomworks.engagements.models import Membership
from loomworks.jobs.models import Job
from loomworks.teams.briefs.decisions import start_project
from loomworks.teams.creation import create_engagement
from loomworks.teams.decisions.membership import archive_engagement
from rooms.memory.actions import add_note
from rooms.memory.models import How
from rooms.memory.uploads.actions import upload_file
from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.decisions import retire_render
from rooms.rendering.selectors import live_renders
from tests.shaping import drafting
from tests.support import acting, hold, outside_agent, run_jobs, save

# The conversation itself, its metering, and stored answers, which are a cache.
NOT_A_CHANGE = {"companion", "gateway", "answers"}


def rows_of(model):
    """Hundreds of tests read every table, which is slow through the ORM."""
    with connection.cursor() as cursor:
        cursor.execute(f'SELECT * FROM "{model._meta.db_table}" ORDER BY "{model._meta.pk.column}"')
        return cursor.fetchall()


def everything_stored():
    models = [model for model in apps.get_models() if model._meta.app_label not in NOT_A_CHANGE]
    rows = {model._meta.label: rows_of(model) for model in models}
    return rows | {"focus": list(Conversation.objects.exclude(focus=None).values_list("focus"))}


class Scene:
    def __init__(self, project, person):
        self.project, self.person, self.actor, self.open = project, person, acting(person), project

    def say(self, message, hint=None):
        place = self.open and self.open.id
        return take_turn(actor=self.actor, message=message, engagement_id=place, intent_hint=hint and Intent(hint))

    def arrange(self, steps):
        for step in steps.split():
            getattr(self, step)()

    # Who speaks, and where

    def nowhere(self):
        self.open = None

    def in_space(self):
        self.open = self.person.space

    def expert(self):
        Membership.objects.filter(engagement=self.project, person=self.person).update(designation="domain_expert")

    def undeciding(self):
        self.actor = as_person(self.person, Channel.API, may_decide=False)

    def agent(self):
        self.actor = outside_agent(self.project, self.person)

    def archived(self):
        archive_engagement(engagement=self.project, actor=acting(self.person))

    def sibling(self):
        create_engagement(name="Harbour Bridge", actor=acting(self.person))

    def focused(self):
        self.say("Open Harbour Festival")

    # Notes

    def held(self):
        hold(self.project, self.person, "The gate opens at 9.")

    def proposed(self):
        add_note(
            engagement=self.project, actor=outside_agent(self.project, self.person), content="Tea is at 4.", how=How.API
        )

    def saved(self):
        save(self.project, self.person, "The venue is Hall B.")

    def said(self):
        self.say("The van is blue.", "add_knowledge")

    def misread(self):
        """A fact that a classifier took for a question."""
        turn = self.say("The marquee is green.", "ask_about_past_input")
        Turn.objects.filter(id=turn.id).update(classified_by="local")

    def confided(self):
        self.say("I like oolong.", "remember_about_me")

    def personal(self):
        save(self.person.space, self.person, "I parked on level 8.", "My locker is 12.", "My locker key is red.")

    def asked(self):
        self.say("Where is the venue?", "ask_about_past_input")

    def change_offered(self):
        self.say("Change #1 to say The venue is Hall C.")

    def forget_offered(self):
        self.say("Forget where I parked", "forget_about_me")

    def lapsed(self):
        Proposal.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    def minuted(self):
        notes = (
            "Action: Ben to book the marquee by 3 May 2030.",
            "Action: Ana to insure the marquee.",
            "Action: Ben to draft the RFC 3339 guidance.",
        )
        save(self.project, self.person, *notes)
        run_jobs("read_notes")

    def denied(self):
        self.say("Draft the handbook")

    def answering(self):
        self.say("Plant forty trees for under £10,000.", "create_project")

    def uploaded(self):
        file = ContentFile(b"The drains were surveyed in May.", name="drainage.txt")
        upload_file(engagement=self.project, actor=acting(self.person), file=file)
        run_jobs("read_upload")

    # The other rooms

    def derived(self):
        drafting.derive(self.project, self.person)

    def drafted(self):
        self.shape = drafting.draft(self.project, self.person)

    def rendered(self):
        seen = {"shape_id": self.shape.id, "version": self.shape.version, "rationale": "Agreed."}
        confirm_and_render(engagement=self.project, actor=acting(self.person), **seen)
        run_jobs("produce_render")

    def retired(self):
        render = live_renders(self.project).get()
        retire_render(engagement=self.project, actor=acting(self.person), render_id=render.id, rationale="Misprint.")

    def job_failed(self):
        Job.objects.exclude(label="").update(state=Job.State.FAILED, error="The disk is full.")

    # Delegation

    def granted(self):
        for capability in Capability:
            give_grant(actor=acting(self.person), capability=capability)

    def preauthorised(self):
        give_grant(actor=acting(self.person), capability=Capability.DERIVE_MANIFESTATION, mode=Mode.PRE_AUTHORIZED)

    def grant_said(self):
        self.say("You can draft specifications")

    def carded(self):
        self.say("Draft the handbook")

    def second_card(self):
        self.say("Take a snapshot")

    # New projects, and settings

    def unnamed(self):
        self.say("Create a project")

    def interviewing(self):
        self.say("Create a project called Orchard")

    def candidate(self):
        self.open = start_project(name="Orchard", actor=acting(self.person), candidate=True)

    def filtered(self):
        self.say("Save a filter called Mine for projects that need me")


def failing(*tables, statement=""):
    """While it is entered, the database refuses statements that touch these tables."""

    def refuse(execute, sql, params, many, context):
        if sql.startswith(statement) and any(f'"{table}' in sql for table in tables):
            raise DatabaseError("The disk is unreadable.")
        return execute(sql, params, many, context)

    return connection.execute_wrapper(refuse)
