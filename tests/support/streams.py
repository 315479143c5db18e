"""A client of server-sent events."""

import json
from http.client import HTTPConnection

from tests.support.services import PATIENCE


def parse(lines):
    """Each whole message's event. One that is cut short is not given, as in a browser."""
    fields = {}
    for line in lines:
        if line != b"\n":
            name, _, value = line.partition(b": ")
            fields[name] = value
        elif b"data" in fields:
            event = json.loads(fields.pop(b"data"))
            assert int(fields.pop(b"id")) == event["seq"]
            yield event


class Stream:
    """An open stream of a served table. `events` ends when the server ends it."""

    def __init__(self, table, caller, query="", **headers):
        self.connection = HTTPConnection("127.0.0.1", table.floor.port, timeout=PATIENCE)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["Authorization"] = f"Bearer {caller.token}"
        self.connection.request("GET", f"/api/v1{table.path}/stream{query}", headers=headers)
        self.reply = self.connection.getresponse()
        self.events = parse(self.reply)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self.reply.close()
        self.connection.close()

    def through(self, seq):
        events = []
        for event in self.events:
            events.append(event)
            if event["seq"] >= seq:
                break
        return events
