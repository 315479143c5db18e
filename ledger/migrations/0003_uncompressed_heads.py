"""Every command rewrites a head, and PostgreSQL would compress or set aside one past 2 kB."""

from typing import Any

from django.db import migrations


def keep_heads_whole(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE ledger_head SET (toast_tuple_target = 8160)")


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_skipped_ids")]

    operations = [migrations.RunPython(keep_heads_whole, migrations.RunPython.noop)]
