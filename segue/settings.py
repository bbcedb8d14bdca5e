"""Django's settings, all driven by the environment. docs/settings.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import environ

from segue.api.settings import REST_FRAMEWORK as REST_FRAMEWORK
from segue.api.settings import SPECTACULAR_SETTINGS as SPECTACULAR_SETTINGS
from segue.home import make_home, secret_key
from segue.pages.policy import CONTENT_SECURITY_POLICY as CONTENT_SECURITY_POLICY

env = environ.Env()
PACKAGE = Path(__file__).parent

# Segue

SEGUE_HOME = make_home(env.str("SEGUE_HOME", "") or "segue-data")
SEGUE_DEMO: bool = env.bool("SEGUE_DEMO", False)
SEGUE_SITE_NAME: str = env.str("SEGUE_SITE_NAME", "Segue")
SEGUE_PRIVATE: bool = env.bool("SEGUE_PRIVATE", False)
SEGUE_OPEN_SIGNUP: bool = env.bool("SEGUE_OPEN_SIGNUP", False)
SEGUE_PUBLIC_CLIPS: bool = env.bool("SEGUE_PUBLIC_CLIPS", True)
SEGUE_MUSIC_FOLDER: str = env.str("SEGUE_MUSIC_FOLDER", "")
SEGUE_EMBED_ORIGINS: list[str] = env.list("SEGUE_EMBED_ORIGINS", default=[])
SEGUE_PROXIES: int = env.int("SEGUE_PROXIES", 0)
SEGUE_DAILY_HOUR: int = env.int("SEGUE_DAILY_HOUR", 3)
SEGUE_TICK_SECONDS: float = env.float("SEGUE_TICK_SECONDS", 10)
SEGUE_LEASE_SECONDS: float = env.float("SEGUE_LEASE_SECONDS", 45)

# Django

SECRET_KEY = env.str("SEGUE_SECRET_KEY", "") or secret_key(SEGUE_HOME)
DEBUG = env.bool("SEGUE_DEBUG", False)
ALLOWED_HOSTS = env.list("SEGUE_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
TIME_ZONE = env.str("SEGUE_TIME_ZONE", "UTC")
LANGUAGE_CODE = "en-gb"
USE_I18N = False
ROOT_URLCONF = "segue.urls"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

INSTALLED_APPS = [
    "segue",
    "listening",
    "similarity",
    "catalog",
    "segue.workbench.apps.WorkbenchAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "segue.pages.privacy.PrivateSiteMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package, and a checkout beside it.
        "DIRS": [] if (PACKAGE / "templates").is_dir() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "segue.pages.context.site",
            ]
        },
    }
]

# Data

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": SEGUE_HOME / "segue.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that starts by reading cannot wait for the write lock; it fails at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-65536;"
            "PRAGMA journal_size_limit=33554432"
        ),
    }
STORAGES = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": SEGUE_HOME / "files"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": SEGUE_HOME / "cache",
    }
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# Accounts and other sites

LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "catalog.addresses.client_address"
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
CORS_ALLOWED_ORIGINS = env.list("SEGUE_CORS_ORIGINS", default=[])
CORS_URLS_REGEX = r"^/api/"

# Celery

CELERY_BROKER_URL: str = env.str("CELERY_BROKER_URL", "") or "folder://home"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 4
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # The database knows what is due; no file is kept.
CELERY_BEAT_SCHEDULE = {
    "tick": {
        "task": "similarity.tasks.tick",
        "schedule": SEGUE_TICK_SECONDS,
        "options": {"expires": 6 * SEGUE_TICK_SECONDS},
    }
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
if CELERY_BROKER_URL == "folder://home":
    CELERY_BROKER_TRANSPORT = "segue.operations.queue:Transport"
    CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
else:
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Logs go to standard error, with debug on or off.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "gunicorn.http.wsgi": {"level": "ERROR"},  # It warns of every HEAD request.
    },
}
