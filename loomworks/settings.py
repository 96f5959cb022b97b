"""One settings file. docs/deployment.md lists the variables that it reads."""

import ssl
from datetime import timedelta
from pathlib import Path
from typing import Any

import dj_database_url

from loomworks import environment as env
from loomworks.wiring import *  # noqa: F403

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
IS_INSTALLED = (PACKAGE_DIR / "templates").is_dir()
ASSETS_DIR = PACKAGE_DIR if IS_INSTALLED else PACKAGE_DIR.parent
DATA_DIR = env.data_folder(Path.home() / ".local/share/loomworks" if IS_INSTALLED else ASSETS_DIR / "data")

DEBUG = env.switch("LOOMWORKS_DEBUG", default=False)
SECRET_KEY = env.text("LOOMWORKS_SECRET_KEY") or env.generated_secret(DATA_DIR / "secret-key")

_public = env.address("LOOMWORKS_URL")
PUBLIC_URL = f"{_public.scheme}://{_public.netloc}" if _public else ""
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.text("LOOMWORKS_ALLOWED_HOSTS").replace(",", " ").split()]
if _public and _public.hostname:
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_TLS else None
PROXIES = env.number("LOOMWORKS_PROXIES", 0, least=0)
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
CSRF_FAILURE_VIEW = "loomworks.web.errors.csrf_failure"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "loomworks.accounts",
    "loomworks.engagements",
    "loomworks.record",
    "loomworks.teams.notifications",
    "loomworks.jobs",
    "loomworks.mail",
    "loomworks.inference.gateway",
    "loomworks.teams.briefs",
    "loomworks.teams.preferences",
    "loomworks.teams",
    "loomworks.web.ui",
    "loomworks.server",
    "rooms.memory",
    "rooms.memory.readings",
    "rooms.memory.search",
    "rooms.memory.answers",
    "rooms.memory.uploads",
    "rooms.memory.folders",
    "rooms.memory.mailin",
    "rooms.memory.conflicts",
    "rooms.memory.checks",
    "rooms.memory.room",
    "rooms.memory.registers",
    "rooms.considerations",
    "rooms.manifestation",
    "rooms.shaping",
    "rooms.rendering",
    "rooms.archive",
    "rooms.example",
    "delegation.grants",
    "delegation.agents",
    "delegation.inbox",
    "delegation.home",
    "delegation.digest",
    "companion",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "loomworks.web.logs.RequestLogMiddleware",
    "loomworks.web.middleware.content_security_policy",
    "loomworks.web.middleware.unstored_pages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "loomworks.web.middleware.htmx_redirects",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "loomworks.web.middleware.personal_time_zone",
    "loomworks.web.middleware.signed_in_viewer",
    "loomworks.web.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "loomworks.urls"
APPEND_SLASH = False
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, Any]
if env.text("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(env.text("DATABASE_URL"), conn_max_age=600, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    # FULL, with fullfsync on macOS, keeps a commit through a power cut; secure_delete lets erasure reach freed pages.
    _pragmas = ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "recursive_triggers=ON", "secure_delete=ON")
    DATABASES = {
        "default": {
            "ENGINE": "loomworks.sqlite",
            "NAME": DATA_DIR / "loomworks.sqlite3",
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": ";".join(f"PRAGMA {pragma}" for pragma in _pragmas),
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES = {
    "default": {
        "BACKEND": env.text("LOOMWORKS_STORAGE", "loomworks.disk.FolderStorage"),
        "OPTIONS": env.json_object("LOOMWORKS_STORAGE_OPTIONS"),
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_DIR / "files"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000  # Above a drop's own limit, whose refusal says what to do.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

AUTH_USER_MODEL = "accounts.Person"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "teams:sign_in"
LOGIN_REDIRECT_URL = "/"
OPEN_SIGNUP = env.switch("LOOMWORKS_OPEN_SIGNUP", default=False)
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "loomworks.web.doors.teams.views.signing_in.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_CLIENT_IP_CALLABLE = "loomworks.web.middleware.client_address"
AXES_VERBOSE = False
PASSWORD_RESET_TIMEOUT = 24 * 3600

EMAIL_HOST = env.text("LOOMWORKS_SMTP_HOST")
EMAIL_PORT = env.number("LOOMWORKS_SMTP_PORT", 587)
EMAIL_HOST_USER = env.text("LOOMWORKS_SMTP_USER")
EMAIL_HOST_PASSWORD = env.text("LOOMWORKS_SMTP_PASSWORD")
_smtp_tls = env.switch("LOOMWORKS_SMTP_TLS", default=True)
EMAIL_USE_SSL = _smtp_tls and EMAIL_PORT == 465  # That port speaks TLS from the start; the others change to it.
EMAIL_USE_TLS = _smtp_tls and not EMAIL_USE_SSL
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.text("LOOMWORKS_EMAIL_FROM", "loomworks@localhost")
IMAP_HOST = env.text("LOOMWORKS_IMAP_HOST")
IMAP_TLS = env.switch("LOOMWORKS_IMAP_TLS", default=True)
IMAP_PORT = env.number("LOOMWORKS_IMAP_PORT", 993 if IMAP_TLS else 143)
IMAP_USER = env.text("LOOMWORKS_IMAP_USER")
IMAP_PASSWORD = env.text("LOOMWORKS_IMAP_PASSWORD")
IMAP_FOLDER = env.text("LOOMWORKS_IMAP_FOLDER", "INBOX")
IMAP_ADDRESS = env.email("LOOMWORKS_IMAP_ADDRESS", IMAP_USER) if IMAP_HOST else ""
IMAP_SECONDS = env.number("LOOMWORKS_IMAP_SECONDS", 60)

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

REDIS_URL = env.text("REDIS_URL")
_redis_timeouts = {"socket_connect_timeout": 2, "socket_timeout": 5}
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    # The sweep sends lost messages again. An emulated acknowledgement that fails would stop its worker for good.
    CELERY_BROKER_TRANSPORT_OPTIONS = {**_redis_timeouts, "max_retries": 0, "ack_emulation": False}
    if REDIS_URL.startswith("rediss:"):  # Kombu accepts any certificate unless it is told not to.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": _redis_timeouts,
        }
    }
else:
    CELERY_BROKER_URL = "localhost"  # Unused, but kombu warns at every connection without one.
    CELERY_BROKER_TRANSPORT = "loomworks.jobs.folder_queue:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "queue"), "polling_interval": 0.1}
CELERY_IMPORTS = ["rooms.memory.mailin.tasks"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 700 * 1024
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 30
JOB_LEASE_SECONDS = env.number("LOOMWORKS_LEASE_SECONDS", 45)
JOB_MAX_ATTEMPTS = 5

WEB_PROCESSES = env.number("LOOMWORKS_WEB_PROCESSES", 2)
WEB_THREADS = env.number("LOOMWORKS_WEB_THREADS", 24)
WORKER_PROCESSES = env.number("LOOMWORKS_WORKER_PROCESSES", 2)

PAPER = env.choice("LOOMWORKS_PAPER", "a4", "letter")

ANTHROPIC_API_KEY = env.text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = env.text("ANTHROPIC_BASE_URL")
CLASSIFY_MODEL = env.text("LOOMWORKS_CLASSIFY_MODEL")
WRITE_MODEL = env.text("LOOMWORKS_WRITE_MODEL", "claude-sonnet-5-5")
TRUST_MODEL = env.switch("LOOMWORKS_TRUST_MODEL", default=False)
MODEL_PATIENCE = env.number("LOOMWORKS_MODEL_PATIENCE", 1)
# Half the threads stay free for pages, however slow the model is.
MODEL_CALLS_PER_PROCESS = max(1, WEB_THREADS // 2)
EMBEDDING_MODEL = env.text("LOOMWORKS_EMBEDDING_MODEL", "default")
RERANKING_MODEL = env.text("LOOMWORKS_RERANKING_MODEL", "default")
READING_MODEL = env.text("LOOMWORKS_READING_MODEL", "default")
ENTAILMENT_MODEL = env.text("LOOMWORKS_ENTAILMENT_MODEL", "default")
MULTILINGUAL_MODEL = env.text("LOOMWORKS_MULTILINGUAL_MODEL", "default")

AGENT_HELD_NOTE_CAP = env.number("LOOMWORKS_AGENT_HELD_NOTES", 1000)
RATE_LIMITS_ON = env.switch("LOOMWORKS_RATE_LIMITS", default=True)
RATE_LIMITS_PER_MINUTE = {"person": 1200, "agent": 240, "chat": 60, "anonymous": 30}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["loomworks.web.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "loomworks.web.api.errors.error_response",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Loomworks",
    "DESCRIPTION": "Project memory that can be held to account. Send `Authorization: Bearer TOKEN`.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "loomworks.web.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "loomworks": {"level": env.text("LOOMWORKS_LOG_LEVEL", "INFO").upper()},
        # These would log the raw path, which can hold an invitation's token.
        "django.request": {"level": "CRITICAL"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
