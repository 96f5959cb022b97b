# SKELETON: its owner replaces this file.
from loomworks.ui.summaries import RoomSummary


def summary(engagement: object) -> RoomSummary:
    return RoomSummary(0, False, False)
