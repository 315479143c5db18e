"""Settings come from the environment. docs/operations.md lists them."""

from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.utils.functional import lazy

from casino.runtime.environment import Environment
from casino.runtime.logs import is_our_fault

env = Environment()

CASINO_HOME = Path(env.text("CASINO_HOME", "var")).expanduser().resolve()
CASINO_CURRENCY = env.text("CASINO_CURRENCY", "USD")
CASINO_RATE_LIMIT = env.number("CASINO_RATE_LIMIT", 2_000)  # a second, for a token in one process
CASINO_LARGE_CASH = env.number("CASINO_LARGE_CASH", 10_000)  # whole units, in a gaming day
CASINO_JOB_QUEUES = env.queues("CASINO_JOB_QUEUES")
if "audit_new_events" in CASINO_JOB_QUEUES:  # a worker that is given the audit gets all of it
    CASINO_JOB_QUEUES.setdefault("audit_old_events", CASINO_JOB_QUEUES["audit_new_events"])
LEDGER_KEYS = CASINO_HOME / "keys"
REDIS_URL = env.broker("REDIS_URL")


def _secret_key() -> str:
    from ledger.keys import floor_key

    return floor_key().mac("django", b"")


SECRET_KEY = lazy(_secret_key, str)()  # derived on first use, so there is one key to look after
DEBUG = False
ROOT_URLCONF = "casino.urls"
WSGI_APPLICATION = "casino.wsgi.application"
APPEND_SLASH = False
TIME_ZONE = env.time_zone("CASINO_TIME_ZONE")
USE_TZ = True
USE_I18N = False

# Monitors ask each service for these at its own address, past any proxy.
DIRECT_PATHS = ("/healthz", "/readyz", "/api/v1/metrics")

_site = env.site("CASINO_URL")
ALLOWED_HOSTS = [
    *(".localhost", "127.0.0.1", "[::1]"),
    *env.text("CASINO_HOSTS").replace(",", " ").split(),
]
if _site.hostname:
    ALLOWED_HOSTS.append(f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc.lower()}"]
if _site.scheme == "https":  # a proxy ends TLS, and says so
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = [f"^{path[1:]}$" for path in DIRECT_PATHS]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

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
    "casino.runtime.jobs",
    "casino.runtime.idempotency",
    "casino.floor.staff",
    "casino.floor.shifts",
    "casino.floor.cage",
    "casino.floor.shoes",
    "casino.floor.tables",
    "casino.floor.pit",
    "casino.floor.accounting",
    "casino.oversight.checkpoints",
    "casino.oversight.audit",
    "casino.oversight.disputes",
    "casino.oversight.surveillance",
    "casino.reports",
    "casino.console",
    "api",
]
MIDDLEWARE = [
    "casino.operations.middleware.RequestMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
CORS_ALLOWED_ORIGINS = env.origins("CASINO_CORS_ORIGINS")
CORS_URLS_REGEX = "/api/v1/"  # and never the console, which goes by cookies
CORS_ALLOW_HEADERS = [
    *("Authorization", "Cache-Control", "Content-Type", "Countersign"),
    *("Idempotency-Key", "Last-Event-ID", "X-Request-Id"),
]
CORS_EXPOSE_HEADERS = ["Content-Disposition", "Retry-After", "X-Request-Id"]
if CORS_ALLOWED_ORIGINS:  # first, so that a page can read even a 503
    MIDDLEWARE.insert(0, "corsheaders.middleware.CorsMiddleware")
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"builtins": ["django.templatetags.static", "casino.console.tags"]},
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the apps themselves, so there is no build step

LOCK_WAIT_SECONDS = 20  # after which a command gets a 503


def _database() -> dict[str, Any]:
    database = env.postgresql("DATABASE_URL")
    if database is None:
        return {
            "ENGINE": "casino.runtime.sqlite",
            "NAME": CASINO_HOME / "casino.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": LOCK_WAIT_SECONDS,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    defaults = {
        "server_side_binding": True,
        "connect_timeout": 3,
        # A server that has vanished is given up.
        "keepalives_idle": 10,
        "keepalives_interval": 2,
        "tcp_user_timeout": 20_000,
    }
    # If psycopg prepared statements too, it would drop the ledger's with its own at each rollback.
    options = defaults | database.get("OPTIONS", {}) | {"prepare_threshold": None}
    options.pop("isolation_level", None)  # the backend sets the only one that commands work under
    return database | {"ENGINE": "casino.runtime.postgresql", "OPTIONS": options}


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
CSRF_FAILURE_VIEW = "casino.console.middleware.forged"
CSRF_COOKIE_HTTPONLY = True
SESSION_COOKIE_AGE = 12 * 60 * 60
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = ["username"]  # a whole pit may share one address
AXES_USERNAME_CALLABLE = "casino.floor.staff.lockouts.counted_as"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
# These ask for the opposite of the above.
SILENCED_SYSTEM_CHECKS = ["axes.W002", "axes.W006", "security.W003"]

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
if REDIS_URL.lower().startswith("rediss:"):  # Celery would take any certificate
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {
        # Floors that share a Redis must not take each other's jobs.
        "global_keyprefix": sha256(str(DATABASES["default"]["NAME"]).encode()).hexdigest()[:8],
        "socket_connect_timeout": 3,
        "socket_timeout": 10,
    }
    if REDIS_URL
    else {"polling_interval": 0.1}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # none is acknowledged late
CELERY_DB_REUSE_MAX = 10_000  # Celery would otherwise connect afresh for each task
CELERY_TASK_IGNORE_RESULT = True
CELERY_RESULT_EXPIRES = None  # or beat would have a job of Celery's own, to clean results up
CELERY_TASK_PUBLISH_RETRY = False  # the next tick is the retry
CELERY_TASK_ROUTES = {job: {"queue": queue} for job, queue in CASINO_JOB_QUEUES.items()}
CELERY_TASK_QUEUES = {  # a worker takes from all of these, unless it is told which
    queue: {"routing_key": queue} for queue in ("celery", *CASINO_JOB_QUEUES.values())
}
CELERY_TIMEZONE = "UTC"
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # with a limit, the thread pool stalls for seconds at a time
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "casino.operations.worker:Ticker"
CELERY_BEAT_MAX_LOOP_INTERVAL = 1

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "casino.runtime.logs.Formatter"}},
    "filters": {"our_faults": {"()": lambda: is_our_fault}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "casino": {"level": env.choice("CASINO_LOG_LEVEL", ["WARNING", "INFO", "ERROR"])},
        "django.request": {"level": "ERROR", "filters": ["our_faults"]},
        # These quote what was sent, such as a password that was typed as a username.
        "django.security": {"level": "CRITICAL"},
        "axes": {"level": "CRITICAL"},
    },
}
