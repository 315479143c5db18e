from casino.apps import FloorApp


class StaffConfig(FloorApp):
    default = True
    name = "casino.staff"
