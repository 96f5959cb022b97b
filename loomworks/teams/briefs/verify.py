from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from loomworks.teams.briefs import events
from loomworks.teams.briefs.models import Finding, SeedVersion
from loomworks.teams.briefs.parts import PARTS


def verify(engagement: Engagement) -> Iterator[Problem]:
    seeds, findings = Replay("brief version"), Replay("brief finding")
    texts: dict[str, str | None] = {f"{name}_id": None for name in PARTS}
    current: dict[str, str] = {}
    for event in events_of(engagement, events.AMENDED, events.FOUND, events.WAIVED):
        data, by = event.data, event.actor_id
        if event.kind == events.FOUND.name:
            current[data["part"]] = str(event.subject_id)
            found = {"seed_id": data["seed"], "part": data["part"], "kind": data["kind"], "is_current": True}
            findings.set(event, **found, message_id=event.text_ids["message"], state="open", settled_by_id=None)
        elif event.kind == events.WAIVED.name:
            findings.set(event, state="waived", settled_by_id=by, rationale_id=event.text_ids.get("rationale"))
        else:
            texts |= {f"{name}_id": event.text_ids.get(name) for name in data["changed"]}
            seeds.set(event, number=data["version"], author_id=by, created_at=event.at, **texts)
            for finding_id in [current.pop(name) for name in data["changed"] if name in current]:
                findings.set(event, finding_id, is_current=False)
                if findings.rows[finding_id]["state"][0] == Finding.State.OPEN:
                    findings.set(event, finding_id, state="addressed", settled_by_id=by)
    yield from seeds.compare(SeedVersion.objects.filter(engagement=engagement).values())
    yield from findings.compare(Finding.objects.filter(engagement=engagement).values())
