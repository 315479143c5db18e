"""The web processes."""

import gc
import resource
import socket
from contextlib import suppress
from functools import partial

import uvicorn
from django.core.servers.basehttp import get_internal_wsgi_application

from casino.operations.gateway import Gateway
from casino.operations.protocol import Protocol
from casino.operations.push import MOST_SUBSCRIBERS, Hub
from casino.operations.supervisor import supervise
from casino.operations.threads import Threads

IDLE_SECONDS = 30  # that a connection may take to send its next request's headers
UNSENT_BYTES = 64 * 1024  # that the kernel keeps for a connection. More would hide a slow reader
OPEN_FILES = 65_536
YOUNG_OBJECTS = 20_000  # between searches for garbage. A few commands hold Python's own 700


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, hub: Hub) -> None:
        super().__init__(config)
        self.hub = hub

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.hub.close()  # every reply is waited for, and a stream's would never end
        await super().shutdown(sockets)


def run_web(*, address: str, port: int, processes: int, threads: int) -> None:
    serve = partial(_serve, address, port, threads)
    supervise({f"web process {n + 1}": serve for n in range(processes)}, lambda: True)


def _serve(address: str, port: int, threads: int) -> None:
    application = get_internal_wsgi_application()
    hub = Hub(min(MOST_SUBSCRIBERS, _allow_more_files() // 2))  # the rest are for requests
    config = uvicorn.Config(
        Gateway(application, Threads(threads), hub),
        interface="asgi3",
        loop="uvloop",
        http=Protocol,
        ws="none",
        lifespan="off",
        timeout_keep_alive=IDLE_SECONDS,
        proxy_headers=False,
        server_header=False,
        log_config=None,
        access_log=False,
    )
    gc.set_threshold(YOUNG_OBJECTS)
    gc.freeze()  # what is loaded by now stays, and need never be searched for garbage
    Server(config, hub).run([_listener(address, port)])


def _listener(address: str, port: int) -> socket.socket:
    """Each process has its own, and the kernel shares connections out among them."""
    listener = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    listener.bind((address, port))
    return listener


def _allow_more_files() -> int:
    """Each subscriber takes one, and the usual limit is 1,024. Gives the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return wanted
    return soft
