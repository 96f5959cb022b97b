import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

from loomworks.frames import roomy
from loomworks.line import in_line
from loomworks.server.bodies import with_whole_bodies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "loomworks.settings")
application = with_whole_bodies(in_line(roomy(get_wsgi_application())))
# Load every view before the server forks, so that no first request pays for it.
import_module("loomworks.urls")
gc.freeze()  # The collector then never walks the code, which stalls every request and copies the shared pages.
