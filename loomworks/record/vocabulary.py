"""The kinds of event. Each app declares its own in `events.py`."""

from dataclasses import dataclass, field

EVENT_KINDS: dict[str, "EventKind"] = {}


@dataclass(frozen=True)
class EventKind:
    name: str
    phrase: str  # Follows the actor's name on a page: "saved a note".
    human_only: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        if EVENT_KINDS.setdefault(self.name, self) != self:
            raise ValueError(f"The event kind {self.name} is declared twice.")
