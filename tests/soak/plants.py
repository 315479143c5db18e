"""Faults that no floor could survive, to show that the simulator notices them."""


def forgotten_keys(deployment):
    """Idempotency keys are not kept, so a command that is sent again is done again."""
    _after_insert(deployment, "idempotency_claim", "DELETE FROM idempotency_claim")


def skimming(deployment):
    """Each entry in a wallet takes one more minor unit from it."""
    skim = "UPDATE ledger_wallet SET balance = balance - 1 WHERE id = NEW.wallet"
    _after_insert(deployment, "ledger_walletentry", skim)


def lazy_commits(deployment):
    """PostgreSQL acknowledges a commit before it is written, and so loses some in a crash."""
    if not deployment.cluster:
        raise SystemExit("lazy_commits needs --database postgresql.")
    # In each transaction, since a floor's sessions overrule the server's default.
    _after_insert(deployment, "ledger_event", "SET LOCAL synchronous_commit = off")
    deployment.sql("ALTER SYSTEM SET wal_writer_delay = '10s'", "SELECT pg_reload_conf()")


def asynchronous_standby(deployment):
    """The primary does not wait for its standby, and so loses commits in a failover."""
    if not deployment.cluster:
        raise SystemExit("asynchronous_standby needs --database postgresql.")
    deployment.cluster.set("synchronous_standby_names", "")


def _after_insert(deployment, table, statement):
    trigger = f"CREATE TRIGGER planted AFTER INSERT ON {table} FOR EACH ROW"
    if deployment.cluster:
        deployment.sql(
            "CREATE FUNCTION planted() RETURNS trigger LANGUAGE plpgsql "
            f"AS 'BEGIN {statement}; RETURN NULL; END'",
            f"{trigger} EXECUTE FUNCTION planted()",
        )
    else:
        deployment.sql(f"{trigger} BEGIN {statement}; END")


PLANTS = {
    plant.__name__: plant
    for plant in (forgotten_keys, skimming, lazy_commits, asynchronous_standby)
}
