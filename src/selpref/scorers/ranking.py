"""What the lists of the best nouns, verbs, classes and roles share."""

from selpref.errors import InputError


def check_top(top: int, what: str) -> None:
    """Refuse a length of list that would leave nothing of `what` in it."""
    if top < 1:
        raise InputError(f"top is {top}; ask for at least 1 {what}")
