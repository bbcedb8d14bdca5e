"""The real settings, in a home that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["SEGUE_HOME"] = tempfile.mkdtemp(prefix="segue-tests-")
atexit.register(shutil.rmtree, os.environ["SEGUE_HOME"], ignore_errors=True)
# Tests never use the DATABASE_URL or the broker of whoever runs them.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = os.environ["SEGUE_STORAGE"] = ""

from segue.settings import *  # noqa: E402, F403
from segue.settings import DATABASES, SEGUE_HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(SEGUE_HOME / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_segue_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
