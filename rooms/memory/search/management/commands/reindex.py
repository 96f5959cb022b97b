from functools import partial
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, fetch, model_status
from rooms.memory.search.actions import drop_vectors, embed_batch, locked, refresh_pack, retire_indexes, saved_after


class Command(BaseCommand):
    help = "Rebuild the search vectors from the saved notes. Search keeps working meanwhile, on keywords at first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("projects", nargs="*", metavar="ADDRESS", help="such as E0007; by default, every project")

    def handle(self, *args: Any, projects: list[str], **options: Any) -> None:
        engagements = list(Engagement.objects.filter(erased_at=None, arrival=None).order_by("number"))
        if addresses := {address.upper() for address in projects}:
            engagements = [each for each in engagements if each.address in addresses]
            if unknown := addresses - {each.address for each in engagements}:
                raise CommandError(f"There is no project {', '.join(sorted(unknown))}.")
        if not fetch(EMBEDDER) or (embedder := local.embedder()) is None:
            raise CommandError(f"{model_status(EMBEDDER).message} Nothing was changed.")
        total = sum(saved_after(each, position=0).count() for each in engagements)
        with tqdm(total=total, unit="note", disable=not options["verbosity"]) as bar:
            for engagement in engagements:
                with locked(engagement):
                    retire_indexes(engagement)
                    drop_vectors(engagement, model=embedder.name)
                refresh_pack(engagement, storing=partial(locked, engagement))
                while (stored := embed_batch(engagement, embedder, storing=partial(locked, engagement))) is not None:
                    bar.update(stored)
        self.stdout.write(f"Indexed {total:,} saved versions with {embedder.name}.")
