from typing import Any

from django.core.management.base import BaseCommand, CommandError

from loomworks.engagements.models import Engagement
from loomworks.record.triggers import missing_triggers
from loomworks.record.verification import verify_engagement


class Command(BaseCommand):
    help = "Check that the record is whole, and print each project's head hash to keep elsewhere."
    requires_system_checks = ()

    def handle(self, **options: Any) -> None:
        faults = []
        for engagement in Engagement.objects.filter(arrival=None).order_by("created_at"):
            name = f"{engagement.address or 'personal'} {engagement.id}"
            verdict = verify_engagement(engagement)
            if verdict.is_whole:
                self.stdout.write(f"{name}: {verdict.position} events, head {verdict.head_hash}")
            else:
                faults.append(f"{name}: {verdict.problem}")
        faults += [f"the trigger {name} is missing; `migrate` puts it back" for name in missing_triggers()]
        if faults:
            raise CommandError("The record is not whole.\n" + "\n".join(faults))
        self.stdout.write("The record is whole.")
