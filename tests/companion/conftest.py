import pytest

from loomworks.record.visibility import viewing_as
from tests.companion.scene import Scene
from tests.support import acting


@pytest.fixture
def scene(project, olga):
    """What a test reads for itself, it reads as Olga."""
    with viewing_as(acting(olga)):
        yield Scene(project, olga)
