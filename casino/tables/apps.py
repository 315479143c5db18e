from casino.apps import FloorApp


class TablesConfig(FloorApp):
    default = True
    name = "casino.tables"
