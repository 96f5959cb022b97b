import pytest

from rooms.rendering.decisions.declaring import change_render_type
from rooms.rendering.selectors import render_types_of
from tests.support import acting, save


@pytest.fixture
def notes(project, olga):
    texts = ("The main stage opens at noon.", "The ferry runs every hour.", "Stalls close at dusk.")
    return save(project, olga, *texts, source="plan.md")


@pytest.fixture
def handbook_type(project, olga):
    """Narrowed to the formats that are quick to make, for tests that are not about the files."""
    kind = render_types_of(project).get(shape_type__key="handbook")
    return change_render_type(engagement=project, actor=acting(olga), render_type_id=kind.id, formats=["html", "md"])
