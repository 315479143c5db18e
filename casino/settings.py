"""Settings come from the environment. docs/operations.md lists them."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from django.utils.functional import lazy

env = environ.Env()

CASINO_HOME = Path(env.str("CASINO_HOME", "") or "var").resolve()
CASINO_CURRENCY = env.str("CASINO_CURRENCY", "") or "USD"
CASINO_RATE_LIMIT = env.int("CASINO_RATE_LIMIT", 2_000)  # a second, for a token in one process
LEDGER_KEYS = CASINO_HOME / "keys"
REDIS_URL = env.str("REDIS_URL", "")


def _secret_key() -> str:
    from ledger.keys import floor_key

    return floor_key().mac("django", b"")


SECRET_KEY = lazy(_secret_key, str)()  # derived on first use, so there is one key to look after
DEBUG = False
ALLOWED_HOSTS = env.list("CASINO_HOSTS", default=["*"])
ROOT_URLCONF = "casino.urls"
APPEND_SLASH = False
TIME_ZONE = env.str("CASINO_TIME_ZONE", "") or "UTC"
USE_TZ = True
USE_I18N = False

# In the order of their layers, lowest first.
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "ledger",
    "casino.jobs",
    "casino.idempotency",
    "casino.staff",
    "casino.shifts",
    "casino.cage",
    "casino.shoes",
    "casino.tables",
    "casino.pit",
    "casino.checkpoints",
    "casino.audit",
    "api",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the apps themselves, so there is no build step


def _database() -> dict[str, Any]:
    if not env.str("DATABASE_URL", ""):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": CASINO_HOME / "casino.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    database: dict[str, Any] = env.db("DATABASE_URL")
    defaults = {"server_side_binding": True, "prepare_threshold": 2, "connect_timeout": 3}
    return database | {"OPTIONS": defaults | database.get("OPTIONS", {})}


# Each thread keeps its connection: a new one for each request would cost most of the throughput.
DATABASES = {"default": _database() | {"CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Logins are the console's alone. Its views wrap themselves in the middleware for sessions and CSRF,
# so that the API does not pay for them.
AUTH_USER_MODEL = "staff.Login"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("MinimumLength", "CommonPassword", "NumericPassword")
]
SESSION_COOKIE_AGE = 12 * 60 * 60
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]  # a whole pit may share one address
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
SILENCED_SYSTEM_CHECKS = ["axes.W002", "axes.W006"]  # they ask for the opposite of the above

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_SCHEMA_CLASS": "api.schema.OperationSchema",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,  # `format` is a parameter of our own
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Casino back office",
    "DESCRIPTION": "Run card tables, audit their hands and report on them. Amounts are whole minor "
    "units. Any POST may carry an `Idempotency-Key`. A refusal is an RFC 9457 problem.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"polling_interval": 0.1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TIMEZONE = "UTC"
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # it need keep nothing on disk

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
