"""What a load balancer asks. Neither needs a token, so neither tells anything of the floor."""

from django.http import HttpRequest, JsonResponse

from ledger.database import fetch

PROBES = ("/healthz", "/readyz")


def healthz(request: HttpRequest) -> JsonResponse:
    """The process answers. Starting it again would not bring a database back."""
    return JsonResponse({"status": "ok"})


def readyz(request: HttpRequest) -> JsonResponse:
    """The database answers too. Play goes on without Redis or a worker, so they do not count."""
    fetch("SELECT 1 FROM ledger_head LIMIT 1")
    return JsonResponse({"status": "ready"})
