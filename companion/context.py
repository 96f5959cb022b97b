"""What a turn knows before it is routed."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import cast

from django.utils import timezone

from companion.models import Conversation, Turn
from loomworks.accounts.actors import ActorKind, ActorRef, as_companion
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import projects_of
from loomworks.teams.preferences.selectors import settings_of
from rooms.memory.models import How

ROWS_SHOWN = {"short": 5, "normal": 10, "detailed": 25}
QUESTION_LIFE = timedelta(hours=1)


@dataclass
class Context:
    actor: ActorRef  # Whoever is speaking. Every decision is theirs.
    conversation: Conversation
    engagement: Engagement | None  # What is open: a project, Your space, or nothing. Membership is already checked.
    previous: Turn | None
    message: str
    spoken: bool = False
    position: int = 0  # Of the open engagement's record, when the turn began.
    taking_up: Turn | None = None  # The earlier turn whose offer this one takes, by a button or by "save that".

    @property
    def person(self) -> Person:
        return self.actor.responsible

    @property
    def is_agent(self) -> bool:
        return self.actor.kind == ActorKind.AGENT

    @property
    def holder(self) -> ActorRef:
        """Who holds what was said: the Companion for its person, or an agent under its own name."""
        return self.actor if self.is_agent else as_companion(self.person)

    @property
    def how(self) -> How:
        return How.API if self.is_agent else How.SPOKEN if self.spoken else How.TYPED

    @property
    def project(self) -> Engagement | None:
        return None if self.engagement is None or self.engagement.is_personal else self.engagement

    @property
    def here(self) -> Engagement:
        """For handlers that the router runs only when something is open."""
        return cast(Engagement, self.engagement)

    @cached_property
    def projects(self) -> list[Engagement]:
        """The speaker's own, most recently active first."""
        return [] if self.is_agent else list(projects_of(self.person).order_by("-last_event_at"))

    @property
    def project_names(self) -> list[str]:
        return [project.name for project in self.projects]

    @cached_property
    def reply_length(self) -> str:
        return "normal" if self.is_agent else str(settings_of(person=self.person)["reply_length"])

    @property
    def rows_shown(self) -> int:
        return ROWS_SHOWN[self.reply_length]

    @property
    def open_question(self) -> str:
        """The question about a new project that waits for an answer, unless the person has moved on."""
        last = self.previous
        if last is None or not last.asks or timezone.now() - last.created_at > QUESTION_LIFE:
            return ""
        stayed = self.engagement is None or self.engagement.id in (last.engagement_id, last.subject_id)
        return last.asks if stayed and (last.subject_id is None or self.new_project) else ""

    @property
    def new_project(self) -> Engagement | None:
        """The candidate that the last turn was about."""
        wanted = self.previous and self.previous.subject_id
        candidates = (each for each in self.projects if each.state == Engagement.State.CANDIDATE)
        return next((each for each in candidates if each.id == wanted), None)
