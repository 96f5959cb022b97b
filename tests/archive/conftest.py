import pytest

from tests.archive.lived_in import live_in


@pytest.fixture(autouse=True)
def own_file_store(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def lived_in(project, olga, carl):
    return live_in(project, olga, carl)
