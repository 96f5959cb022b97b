import pytest

from tests.archive.lived_in import live_in


@pytest.fixture
def lived_in(project, olga, carl, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return live_in(project, olga, carl)
