import os

from casino.runtime.imports import import_own_packages

import_own_packages()

from casino.cli.errors import exit_on_error
from casino.operations.handler import Handler
from casino.operations.startup import start_service

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
with exit_on_error():
    start_service()
application = Handler()
