"""Bring Django up for a command."""


def run_django_command(name: str, arguments: list[str]) -> int:
    from django.core.management import execute_from_command_line

    execute_from_command_line(["casino", name, *arguments])
    return 0
