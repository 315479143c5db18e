"""The Django project, and the floor: one app a job."""
