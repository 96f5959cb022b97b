"""What is running, waiting, failed and out of date."""

from companion.context import Context
from companion.handlers.rooms import artifact_source, draft_source
from companion.outcomes import Button, Outcome, bulleted
from companion.wording import Say
from delegation.grants.selectors import pending_cards
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.selectors import visible_jobs
from loomworks.text import counted
from rooms.manifestation.selectors import is_current, latest_manifestation
from rooms.memory.selectors import visible_tally
from rooms.rendering.selectors import live_renders, waiting_compositions
from rooms.shaping.selectors import pending_shapes

ARTIFACTS_CHECKED = 100


def ask_about_progress(context: Context) -> Outcome:
    project, most = context.here, context.rows_shown
    jobs = visible_jobs().filter(engagement=project)
    active, failed = jobs.filter(state__in=ACTIVE_STATES)[:most], jobs.filter(state=Job.State.FAILED)[:most]
    drafts = list(pending_shapes().filter(engagement=project)[:most])
    cards = [] if context.is_agent else list(pending_cards(person=context.person).filter(engagement=project)[:most])
    stale = [each for each in live_renders(project)[:ARTIFACTS_CHECKED] if each.out_of_date][:most]
    snapshot, held, reviews = (
        latest_manifestation(project),
        visible_tally(project).held,
        waiting_compositions([project]).count(),
    )
    lines = [
        *(f"{job.get_state_display()}: {job.label}" for job in active),
        *(f"Failed: {job.label}. {job.error}" for job in failed),
        *(f"Waiting for a person: draft {draft}" for draft in drafts),
        *(f"Waiting for your approval: {card}" for card in cards),
        *([f"Waiting for a person: {counted(held, 'held note')}"] if held else []),
        *([f"Waiting for a person: {counted(reviews, 'artifact')} with review findings"] if reviews else []),
        *([f"Out of date: snapshot {snapshot.address}"] if snapshot and not is_current(snapshot) else []),
        *(f"Out of date: artifact {artifact.label} {artifact.title}" for artifact in stale),
    ]
    if not lines:
        return Outcome(Say.ALL_QUIET, sources=[])
    return Outcome(
        Say.PROGRESS,
        {"lines": bulleted(lines)},
        sources=[*map(draft_source, drafts), *map(artifact_source, stale)],
        buttons=[Button(label=f"Look at “{job.label}”", url=job.url) for job in failed if job.url],
    )


def waiting_counts(context: Context) -> dict[str, int]:
    counts = {"personal note": visible_tally(context.person.space).held}
    if project := context.project:
        counts["held note"] = visible_tally(project).held
        counts["draft"] = pending_shapes().filter(engagement=project).count()
        counts["approval"] = pending_cards(person=context.person).filter(engagement=project).count()
    return counts
