from casino.apps import FloorApp


class AuditConfig(FloorApp):
    default = True
    name = "casino.audit"
