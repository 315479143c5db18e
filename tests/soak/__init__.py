"""The fault simulator: bots play over HTTP while the service is broken under them."""
