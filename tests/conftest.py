"""The fixed cast: in `project`, Olga is Operator, Carl a Contributor and Dana a Domain Expert. Otto is outside."""

import gc
import re
import shutil

import pytest
from django.conf import settings
from django.core.cache import cache
from django.core.management.commands import flush
from django.db import transaction
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from loomworks.engagements.models import Designation
from loomworks.frames import roomy
from loomworks.inference import local
from loomworks.teams.creation import create_engagement, create_person, start_membership
from tests.databases import migrated_database
from tests.support import PASSWORD, acting, drop_triggers, need

pytest_plugins = ["tests.fake_model", "tests.imap", "tests.live", "tests.smtp"]

gc.set_threshold(50_000)  # As the `loomworks` command does.

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


SLOWEST_FILES = re.compile(r"/browser/|test_(drill|matrix|moving|package|released_formats|schemathesis)\.py")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the drills, the wheel and the other slow tests")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """One worker starts the shared server. The slowest tests go first, or they are left running alone at the end."""
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    for item in items:
        item.setup, item.runtest = roomy(item.setup), roomy(item.runtest)  # As requests and jobs are.
        if "server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("server"))
    yield
    items.sort(key=lambda item: not SLOWEST_FILES.search(item.nodeid))


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """On SQLite, start from a copy of a migrated database."""
    database = settings.DATABASES["default"]
    if is_sqlite := "sqlite" in database["ENGINE"]:
        shutil.copy(migrated_database(), database["TEST"]["NAME"])
    return is_sqlite


@pytest.fixture(scope="session", autouse=True)
def flush_lifts_the_triggers():
    """Flushing ends by sending post_migrate, which puts them back."""
    handle = flush.Command.handle

    def lifted(self, **options):
        drop_triggers()
        return handle(self, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flush.Command, "handle", lifted)
        yield


@pytest.fixture(scope="session", autouse=True)
def comparing_model():
    """Flags, drift and every statement by the scripted model go through it."""
    return local.fetch(local.ENTAILER)


@pytest.fixture
def entailer(comparing_model):
    need(comparing_model and local.fetch(local.EMBEDDER), "the entailment and embedding models")


@pytest.fixture(autouse=True)
def empty_cache():
    cache.clear()


def _person(name):
    return create_person(username=name.lower(), display_name=name, password=PASSWORD)


def _member(project, name, designation):
    person = _person(name)
    with transaction.atomic():
        start_membership(engagement=project, person=person, designation=designation, actor=acting(person))
    return person


@pytest.fixture
def olga(db):
    return _person("Olga")


@pytest.fixture
def project(olga):
    return create_engagement(name="Harbour Festival", actor=acting(olga))


@pytest.fixture
def carl(project):
    return _member(project, "Carl", Designation.CONTRIBUTOR)


@pytest.fixture
def dana(project):
    return _member(project, "Dana", Designation.DOMAIN_EXPERT)


@pytest.fixture
def otto(db):
    return _person("Otto")
