"""The web application: `gunicorn segue.wsgi`."""

import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from segue.operations.starting import start_service
from similarity import warming

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "segue.settings")

application = get_wsgi_application()
start_service()
import_module(settings.ROOT_URLCONF)  # Now, so that the first request need not.
warming.start()
