from casino.apps import FloorApp


class CheckpointsConfig(FloorApp):
    default = True
    name = "casino.checkpoints"
