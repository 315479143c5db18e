import pytest
from django.core.exceptions import ImproperlyConfigured

from casino.runtime.environment import Environment

READERS = {
    "queues": lambda env: env.queues("X"),
    "number": lambda env: env.number("X", 5),
    "choice": lambda env: env.choice("X", ["WARNING", "INFO"]),
    "time_zone": lambda env: env.time_zone("X"),
    "site": lambda env: env.site("X").hostname,
    "origins": lambda env: env.origins("X"),
    "broker": lambda env: env.broker("X"),
    "postgresql": lambda env: (env.postgresql("X") or {}).get("PASSWORD"),
}


@pytest.mark.parametrize(
    ("reader", "given", "read"),
    [
        ("number", " ", 5),
        ("number", "600", 600),
        ("choice", "info", "INFO"),
        ("time_zone", "", "UTC"),
        ("time_zone", "Asia/Macau", "Asia/Macau"),
        ("site", "https://Casino.example.com:8443/", "casino.example.com"),
        ("broker", "redis://cache", "redis://cache"),
        ("origins", "", []),
        (
            "origins",
            "https://A.example:443/, http://[::1]:81",
            ["https://a.example", "http://[::1]:81"],
        ),
        ("queues", "", {}),
        ("queues", "a=slow, b=slow-2", {"a": "slow", "b": "slow-2"}),
        ("postgresql", "", None),
        ("postgresql", "postgres://casino:a%2Fb@db/casino", "a/b"),
    ],
)
def test_a_setting_is_read_and_a_blank_one_is_the_default(monkeypatch, reader, given, read):
    monkeypatch.setenv("X", given)
    assert READERS[reader](Environment()) == read


@pytest.mark.parametrize(
    ("reader", "given"),
    [
        ("number", "0"),
        ("number", "-1"),
        ("number", "1e3"),
        ("choice", "loud"),
        ("time_zone", "Mars/Olympus"),
        ("time_zone", "../hunter2"),
        ("time_zone", "Asia"),
        ("site", "casino.example.org"),
        ("site", "https://casino.example.com/pit"),
        ("broker", "amqp://guest:hunter2@queue"),
        ("broker", "redis://:hunter2@cache/jobs"),
        ("broker", "rediss://:hunter2@cache/0?ssl_cert_reqs=no"),
        ("origins", "*"),
        ("origins", "a.example"),
        ("origins", "https://a.example/page"),
        ("queues", "a"),
        ("queues", "a="),
        ("queues", "a=slow,a=quick"),
        ("postgresql", "mysql://casino:hunter2@db/casino"),
        ("postgresql", "postgres://casino:hunter2@db"),
        ("postgresql", "postgres://casino:hunter2/x@db/casino"),
        ("postgresql", "postgres://[::1/casino"),
        ("postgresql", "postgres://casino:hunter2@a:5432,b:99999/casino"),
        ("postgresql", "postgres://casino:hunter2@a:5432,b:x/casino"),
    ],
)
def test_a_wrong_setting_is_named_and_never_quoted(monkeypatch, reader, given):
    monkeypatch.setenv("X", given)
    with pytest.raises(ImproperlyConfigured, match=r"^X must be ") as raised:
        READERS[reader](Environment())
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("servers", "host", "port"),
    [
        ("a:5432,b:5433", "a,b", "5432,5433"),
        ("a:5433,b", "a,b", "5433,"),
        ("[::1]:1,[2001:db8::2]:2,10.0.0.3:3", "::1,2001:db8::2,10.0.0.3", "1,2,3"),
        ("[::1],[::2]", "::1,::2", ""),
        # As release 1 read them:
        ("a,b", "a,b", ""),
        ("a,b:5433", "a,b", "5433"),
        ("%2Frun%2Fa,%2Frun%2Fb", "/run/a,/run/b", ""),
        ("db:5433", "db", 5433),
    ],
)
def test_a_url_may_name_several_servers(monkeypatch, servers, host, port):
    monkeypatch.setenv("X", f"postgresql://u:a,b%40@{servers}/the+floor?target_session_attrs=any")
    read = Environment().postgresql("X")
    assert [read[part] for part in ("HOST", "PORT", "PASSWORD")] == [host, port, "a,b@"]
    assert (read["NAME"], read["OPTIONS"]) == ("the floor", {"target_session_attrs": "any"})
