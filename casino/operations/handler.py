"""Django's WSGI handler, less the work that every request would pay for and none would use."""

from functools import lru_cache

from django.core.cache import close_caches
from django.core.handlers.base import reset_urlconf
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, reset_queries
from django.http import HttpRequest
from django.urls import ResolverMatch, resolve

PATHS_KEPT = 4_096  # a table's, and its round's, for every table of a large floor
LONGEST_PATH_KEPT = 100

_resolve = lru_cache(PATHS_KEPT)(resolve)


class Handler(WSGIHandler):
    def __init__(self) -> None:
        """There is no cache, query log or second URLconf, and `drop_if_stale` minds connections."""
        super().__init__()
        for receiver in (close_caches, close_old_connections, reset_queries, reset_urlconf):
            request_started.disconnect(receiver)
            request_finished.disconnect(receiver)

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        path = request.path_info
        request.resolver_match = _resolve(path) if len(path) <= LONGEST_PATH_KEPT else resolve(path)
        return request.resolver_match
