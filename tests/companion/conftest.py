import pytest

from tests.companion.scene import Scene


@pytest.fixture
def scene(project, olga):
    return Scene(project, olga)
