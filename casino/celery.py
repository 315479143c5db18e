"""Where `celery -A casino worker` begins."""

import os

from casino.runtime.imports import import_own_packages

import_own_packages()

from celery import signals

from casino.cli.errors import exit_on_error
from casino.operations.startup import start_service
from casino.runtime.jobs.app import app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
with exit_on_error():
    app.conf.broker_url  # noqa: B018 - reads the settings now, where a bad one gets its one line


@signals.celeryd_init.connect  # type: ignore[untyped-decorator]
@signals.beat_init.connect  # type: ignore[untyped-decorator]
def check_the_floor(**_: object) -> None:
    with exit_on_error():
        start_service()
