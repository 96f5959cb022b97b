from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from loomworks.accounts.tokens import issue_personal_token
from loomworks.errors import Refusal
from loomworks.teams.creation import create_person


class Command(BaseCommand):
    help = "Make a person. `resetpassword` then gives a link with which they choose a password."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--email", default="")
        parser.add_argument("--staff", action="store_true", help="let them use the admin")
        parser.add_argument("--token", action="store_true", help="print an API token that can also decide")

    def handle(self, *, name: str, email: str, staff: bool, token: bool, **options: Any) -> None:
        try:
            person = create_person(username=name, email=email, staff=staff)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from refusal
        self.stdout.write(f"Made {person.username}.")
        if token:
            self.stdout.write(issue_personal_token(person=person, name="adduser", can_decide=True)[1])
