from casino.apps import FloorApp


class ShiftsConfig(FloorApp):
    default = True
    name = "casino.shifts"
