from casino.apps import FloorApp


class CageConfig(FloorApp):
    default = True
    name = "casino.cage"
