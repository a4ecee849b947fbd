"""Check the values that a user chooses among."""

from collections.abc import Collection

from bootstrap.errors import BootstrapError


def check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    """None leaves the choice to the default."""
    if value is not None and value not in choices:
        raise BootstrapError(f"{value!r} is not a choice for {name}. Choose one of: {', '.join(choices)}.")


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 0:
        raise BootstrapError(f"The limit is {limit}. Give 0 or more, or none for no limit.")
