"""The web application: `gunicorn segue.wsgi`."""

import os

from django.core.wsgi import get_wsgi_application

from segue.operations.starting import start_service

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "segue.settings")

application = get_wsgi_application()
start_service()
