"""What a person says about a deleted file's saved notes, and about a file that was erased."""

from dataclasses import dataclass
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.record.access import Right, deciding
from loomworks.record.pacing import paced
from loomworks.text import counted
from rooms.memory.decisions import retract_note
from rooms.memory.folders import events
from rooms.memory.folders.actions import save_files
from rooms.memory.folders.models import Presence, SyncedFile
from rooms.memory.folders.selectors import get_file, saved_notes

USUAL_REASON = "Its file was deleted from a synced folder."


@dataclass(frozen=True)
class Withdrawal:
    withdrawn: int

    @property
    def message(self) -> str:
        return f"Withdrew {counted(self.withdrawn, 'note')}."


def keep_notes(*, engagement: Engagement, actor: ActorRef, file_id: UUID) -> None:
    with deciding(engagement=engagement, actor=actor):
        _answered(actor, _deleted(engagement, file_id))


def withdraw_notes(
    *, engagement: Engagement, actor: ActorRef, file_id: UUID, version: int, rationale: str = ""
) -> Withdrawal:
    """Those that were saved by the position `version`. In short transactions: if it is cut off, the offer stays."""
    with deciding(engagement=engagement, actor=actor):
        seen = saved_notes(_deleted(engagement, file_id)).filter(committed_position__lte=version)
    withdrawn, reason = 0, rationale.strip() or USUAL_REASON
    for ids in paced(list(seen.values_list("id", flat=True))):
        with deciding(engagement=engagement, actor=actor):
            _deleted(engagement, file_id)
            for note_id, number in list(seen.filter(id__in=ids).values_list("assertion", "version__number")):
                retract_note(engagement=engagement, actor=actor, assertion_id=note_id, version=number, rationale=reason)
                withdrawn += 1
    with deciding(engagement=engagement, actor=actor):
        file = get_file(engagement=engagement, file_id=file_id)
        if file.presence == Presence.DELETED and not saved_notes(file).exists():
            _answered(actor, file)
    return Withdrawal(withdrawn)


def allow_again(*, engagement: Engagement, actor: ActorRef, file_id: UUID) -> SyncedFile:
    """The next sync sends it, with whatever it then says."""
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        file = get_file(engagement=engagement, file_id=file_id)
        if file.is_blocked:
            file.allowed = True
            save_files(actor, events.ALLOWED, [file])
    return file


def _deleted(engagement: Engagement, file_id: UUID) -> SyncedFile:
    file = get_file(engagement=engagement, file_id=file_id)
    if file.presence != Presence.DELETED:
        raise Conflict("That file is back in its folder, or somebody has decided already.", code="already_answered")
    return file


def _answered(actor: ActorRef, file: SyncedFile) -> None:
    file.presence = Presence.ANSWERED
    save_files(actor, events.ANSWERED, [file])
