"""Choosing among the several hosts that DATABASE_URL may name."""

from typing import Any

import psycopg

_last: list[tuple[str, str]] = []  # the host and port that last took a connection


def in_order(params: dict[str, Any]) -> dict[str, Any]:
    """The last to be used comes first, so that one that has failed is not waited for again."""
    hosts, ports = (str(params.get(part, "")).split(",") for part in ("host", "port"))
    if len(hosts) == 1:
        return params
    params = {"target_session_attrs": "read-write"} | params
    if len(ports) == 1:
        ports *= len(hosts)
    if len(ports) != len(hosts) or "hostaddr" in params:
        return params
    servers = sorted(
        zip(hosts, ports, strict=True), key=lambda each: (each[0], each[1] or "5432") not in _last
    )
    return params | {
        "host": ",".join(host for host, _ in servers),
        "port": ",".join(port for _, port in servers),
    }


def remember(connection: psycopg.Connection[Any]) -> None:
    _last[:] = [(connection.info.host, str(connection.info.port))]


def address_of(connection: psycopg.Connection[Any]) -> dict[str, Any]:
    """The parameters that lead to this very server again, whatever has become of it."""
    info = connection.info
    where = {"host": info.host, "hostaddr": info.hostaddr, "port": info.port}
    return where | {"target_session_attrs": "any"}
