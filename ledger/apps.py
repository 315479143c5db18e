from django.apps import AppConfig
from django.db.models.signals import post_migrate

from ledger import guards


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        # SQLite drops a table's triggers whenever a migration rebuilds it.
        post_migrate.connect(guards.install, sender=self)
