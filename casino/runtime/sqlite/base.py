"""SQLite opens a file for reading if it cannot do more, and never tries again."""

import os
import sqlite3
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    watched = False  # it serves requests or jobs
    read_only = False  # when it connected

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        path = conn_params["database"]
        # A process's connections share this file. One that had opened it for reading would leave
        # all the later ones read-only, for as long as any of them was open.
        if self.watched and _is_read_only(f"{path}-shm"):
            raise sqlite3.OperationalError(f"{path}-shm is read-only")
        self.read_only = _is_read_only(path) or _is_read_only(f"{path}-wal")
        return super().get_new_connection(conn_params)


def _is_read_only(path: str) -> bool:
    return not os.access(path, os.W_OK) and os.access(path, os.F_OK)
