"""The Celery app."""

import warnings

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from celery.loaders.app import AppLoader

from casino.runtime.imports import ignoring_working_directory


class Loader(AppLoader):  # type: ignore[misc]
    def import_from_cwd(self, module: str, imp: None = None, package: str | None = None) -> object:
        """Celery's own looks in the working directory first, for all that the module imports."""
        return self.import_module(module, package=package)


with ignoring_working_directory():  # which Celery would put first on the path for good
    app = Celery("casino", loader=f"{__name__}:Loader")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

# Its warning about root is for the sake of pickle, which no message of ours may use.
warnings.simplefilter("ignore", SecurityWarning)


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone if anything listens to this signal."""
