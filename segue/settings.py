"""Django's settings, all driven by the environment. docs/settings.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from segue import environment as env
from segue.api.settings import REST_FRAMEWORK as REST_FRAMEWORK
from segue.api.settings import SPECTACULAR_SETTINGS as SPECTACULAR_SETTINGS
from segue.home import make_home, secret_key
from segue.pages.policy import CONTENT_SECURITY_POLICY as CONTENT_SECURITY_POLICY

PACKAGE = Path(__file__).parent

# Segue

SEGUE_HOME = make_home(env.text("SEGUE_HOME", "segue-data"))
SEGUE_DEMO = env.flag("SEGUE_DEMO")
SEGUE_SITE_NAME = env.text("SEGUE_SITE_NAME", "Segue")
SEGUE_PRIVATE = env.flag("SEGUE_PRIVATE")
SEGUE_OPEN_SIGNUP = env.flag("SEGUE_OPEN_SIGNUP")
SEGUE_PUBLIC_CLIPS = env.flag("SEGUE_PUBLIC_CLIPS", True)
SEGUE_MUSIC_FOLDER = env.text("SEGUE_MUSIC_FOLDER")
SEGUE_EMBED_ORIGINS = env.texts("SEGUE_EMBED_ORIGINS")
SEGUE_HTTPS = env.flag("SEGUE_HTTPS")
SEGUE_PROXIES: int = env.number("SEGUE_PROXIES", 0, 0, 10)
SEGUE_DAILY_HOUR: int = env.number("SEGUE_DAILY_HOUR", 3, 0, 23)
SEGUE_TICK_SECONDS: float = env.number("SEGUE_TICK_SECONDS", 10.0, 0.1, 3600)
SEGUE_LEASE_SECONDS: float = env.number("SEGUE_LEASE_SECONDS", 45.0, 1, 3600)
SEGUE_LOG_LEVEL = env.choice("SEGUE_LOG_LEVEL", "info", ("info", "warning")).upper()

# Django

SECRET_KEY = env.text("SEGUE_SECRET_KEY") or secret_key(SEGUE_HOME)
DEBUG = env.flag("SEGUE_DEBUG")
ALLOWED_HOSTS = env.texts("SEGUE_HOSTS", "localhost", "127.0.0.1", "[::1]")
TIME_ZONE = env.time_zone("SEGUE_TIME_ZONE")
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
    "segue.operations.assets.DeliveryMiddleware",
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

HOME_BROKER = "folder://home"
CELERY_BROKER_URL = env.url("CELERY_BROKER_URL", "redis", "rediss") or HOME_BROKER
DATABASES = {"default": env.database("DATABASE_URL", SEGUE_HOME / "segue.sqlite3")}
STORAGES = {
    "default": env.storage("SEGUE_STORAGE", SEGUE_HOME / "files"),
    "staticfiles": {"BACKEND": "segue.operations.assets.VersionedStorage"},
}
CACHES = {
    "default": {
        "BACKEND": "segue.operations.cache.SharedCache",
        "LOCATION": env.text("CELERY_BROKER_URL", str(SEGUE_HOME / "cache")),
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
CORS_ALLOWED_ORIGINS = env.texts("SEGUE_CORS_ORIGINS")
CORS_URLS_REGEX = r"^/api/"

# HTTPS

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SEGUE_HTTPS
SECURE_REDIRECT_EXEMPT = [r"^health/$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SEGUE_HTTPS else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if SEGUE_PROXIES else None
# HSTS for subdomains, and preloading, would bind other sites of the owner's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Celery

CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 4
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # The database knows what is due; no file is kept.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(6 * seconds, 60)}}
    for task, seconds in {
        "similarity.tasks.tick": SEGUE_TICK_SECONDS,
        "catalog.tasks.refresh_search_index": SEGUE_TICK_SECONDS,
        "segue.tasks.clear_expired_sessions": 6 * 3600,
    }.items()
}
if CELERY_BROKER_URL == HOME_BROKER:
    CELERY_BROKER_TRANSPORT = "segue.operations.queue:Transport"
    CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
else:
    # A request that sends a hint gives up quickly. Workers and beat keep trying.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
    }

# Logs go to standard error, with debug on or off.

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.http.wsgi": {"level": "ERROR"},  # It warns of every HEAD request.
    },
}
