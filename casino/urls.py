from django.urls import include, path

from casino import failures
from casino.console.door import no_such_page
from casino.operations.health import healthz, readyz

urlpatterns = [
    path("api/", include("api.urls")),
    path("healthz", healthz),
    path("readyz", readyz),
    path("", include("casino.console.urls")),
]

handler400 = failures.bad_request
handler404 = no_such_page
handler500 = failures.server_error
