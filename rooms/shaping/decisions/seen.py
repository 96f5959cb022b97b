from loomworks.errors import Conflict
from rooms.shaping.models import Shape


def refuse_stale(shape: Shape, version: int) -> None:
    if shape.version != version:
        detail = (
            f"Draft {shape.address} is now at version {shape.version}, and you saw version {version}. Look at it again."
        )
        raise Conflict(detail, code="stale_version")


def refuse_unless_pending(shape: Shape, act: str) -> None:
    if not shape.is_pending:
        why = "is still being drafted" if shape.status == Shape.State.PRODUCING else f"is {shape.status_label}"
        raise Conflict(f"Draft {shape.address} {why}, so it cannot be {act}.", code="wrong_state")
