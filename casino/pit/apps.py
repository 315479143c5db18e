from casino.apps import FloorApp


class PitConfig(FloorApp):
    default = True
    name = "casino.pit"
