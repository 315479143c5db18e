from django.urls import include, path

from casino import failures
from casino.operations.health import healthz, readyz

urlpatterns = [
    path("api/", include("api.urls")),
    path("healthz", healthz),
    path("readyz", readyz),
]

handler400 = failures.bad_request
handler500 = failures.server_error
