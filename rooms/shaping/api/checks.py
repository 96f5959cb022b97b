from uuid import UUID

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.checks.actions import check_passage
from rooms.memory.checks.api import CheckReportSerializer
from rooms.memory.checks.reports import Report
from rooms.shaping.selectors import get_block, get_shape


@operation("GET", right=Right.READ, gives=CheckReportSerializer)
def check_block(call: Call, shape_id: UUID, block_id: UUID) -> Report:
    """Check a block's sentences against the committed notes, as the review does for a person's own edits."""
    block = get_block(shape=get_shape(engagement=call.engagement, shape_id=shape_id), block_id=block_id)
    return check_passage(engagement=call.engagement, actor=call.actor, text=block.text)
