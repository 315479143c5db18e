"""The REST API: thin views over the floor's services."""
