from casino.apps import FloorApp


class DisputesConfig(FloorApp):
    default = True
    name = "casino.disputes"
