"""The pages and the actions, a module a subject. Importing one gives it its routes."""
