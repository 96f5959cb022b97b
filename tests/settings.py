"""The real settings, on a scratch data folder and with no outside service."""

import atexit
import os
import shutil
import tempfile

_data = tempfile.mkdtemp(prefix="loomworks-test-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
for _name in list(os.environ):
    if _name.startswith(("ANTHROPIC_", "LOOMWORKS_", "DATABASE_URL", "REDIS_URL")):
        del os.environ[_name]
os.environ.update(LOOMWORKS_DATA=_data, LOOMWORKS_RATE_LIMITS="off", LOOMWORKS_LOG_LEVEL="WARNING")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from loomworks.settings import *  # noqa: E402, F403
from loomworks.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, because threads cannot share an in-memory database fairly.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CELERY_BROKER_TRANSPORT = "memory"
CELERY_BROKER_TRANSPORT_OPTIONS = {}
WHITENOISE_AUTOREFRESH = True  # Or every test client would scan all the static files.
