"""The database's own refusal to change an event."""

from django.db import connection, transaction

REFUSAL = "events are never changed"

POSTGRESQL = [
    f"""CREATE OR REPLACE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$""",
    """CREATE OR REPLACE TRIGGER ledger_event_guard
        BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_event
        FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse()""",
]
SQLITE = [
    f"""CREATE TRIGGER IF NOT EXISTS ledger_event_no_update BEFORE UPDATE ON ledger_event
        BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
    f"""CREATE TRIGGER IF NOT EXISTS ledger_event_no_delete BEFORE DELETE ON ledger_event
        BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
    # REPLACE deletes the row in its way without firing the trigger above.
    f"""CREATE TRIGGER IF NOT EXISTS ledger_event_no_replace BEFORE INSERT ON ledger_event
        WHEN EXISTS (SELECT 1 FROM ledger_event WHERE stream = NEW.stream AND seq = NEW.seq)
          OR EXISTS (SELECT 1 FROM ledger_event WHERE rowid = NEW.rowid)
        BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
]


def install(**_: object) -> None:
    if "ledger_event" not in connection.introspection.table_names():
        return
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in SQLITE if connection.vendor == "sqlite" else POSTGRESQL:
            cursor.execute(statement)
