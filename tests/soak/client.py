"""A caller that sends each command again, under the same key, until it has an answer."""

import random
import time
import uuid
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPException

from tests.soak.book import ACKNOWLEDGED, Book
from tests.support.floor import Caller, over_http
from tests.support.services import PATIENCE

LOST_REPLIES = 0.03  # the share that is thrown away, since few kills fall just after a commit
PAUSE = 0.2


class GaveUp(Exception):
    """A bot cannot go on."""


@dataclass
class Client:
    ports: list[int]
    book: Book
    id: int
    token: str
    second: str | None = None

    def with_second(self, second):
        return replace(self, second=second.token)

    def acting_as(self, credential):
        return Client(self.ports, self.book, **credential)

    def get(self, path):
        return _accepted(path, self._send("GET", path))

    def every(self, path):
        page = self.get(path)
        return page["results"] + (
            self.every(page["next"].split("/api/v1")[1]) if page["next"] else []
        )

    def download(self, path):
        return self._send("GET", path).content

    def delete(self, path):
        """It has no key, so a repeat finds nothing there."""
        reply = self._send("DELETE", path)
        if reply.json.get("code") != "not_found":
            _accepted(path, reply)

    def post(self, path, **body):
        return _accepted(path, self.attempt(path, **body))

    def put(self, path, **body):
        return _accepted(path, self._send("PUT", path, body))

    def attempt(self, path, **body):
        """A command that may be refused."""
        send = self.keyed(path, **body)
        reply = send()
        if random.random() < LOST_REPLIES:
            self.book.count("replies thrown away and asked for again")
            again = send()
            if reply.json.get("code") == "needs_countersign":
                reply = again  # that refusal is not kept, and a new shift may have let it through
            elif (again.status, again.content) != (reply.status, reply.content):
                self.book.problems.append(f"POST {path} got another reply the second time")
        self.book.count(ACKNOWLEDGED if reply.status < 300 else "commands refused")
        return reply

    def keyed(self, path, **body):
        """Gives a function that sends the command, under the same key each time."""
        return partial(self._send, "POST", path, body, Idempotency_Key=uuid.uuid4().hex)

    def _send(self, method, path, body=None, **headers):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            caller = Caller(over_http(random.choice(self.ports)), self.id, self.token, self.second)
            try:
                reply = caller.send(method, path, body, **headers)
            except ConnectionRefusedError:
                self.book.count("connections refused")
            except (OSError, HTTPException):
                self.book.count("requests cut off")
            else:
                if reply.status < 500 and reply.status != 429:
                    return reply
                if reply.status not in (429, 503) or "Retry-After" not in reply.headers:
                    raise GaveUp(f"{method} {path} got {reply.status}: {reply.content[:200]}")
                self.book.count(f"requests told to try again: {reply.json['code']}")
            time.sleep(PAUSE)
        raise GaveUp(f"{method} {path} was never answered")


def _accepted(path, reply):
    if reply.status >= 300:
        raise GaveUp(f"{path} was refused: {reply.json['detail']}")
    return reply.json
