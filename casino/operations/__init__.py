"""Running the floor as a service: its processes, their health, and its backups."""
