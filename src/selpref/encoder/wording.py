"""An event's lemmas as the text that the encoder has learnt to judge for typicality."""

from collections.abc import Mapping

from selpref.roles import ROLES, SLOT_ROLES

_PRONOUNS = {"i", "you", "he", "she", "it", "we", "they", "someone", "something", "everyone"}


def has_wording(role: str) -> bool:
    """Whether the encoder has learnt to judge a role or slot."""
    return role in ROLES or role in SLOT_ROLES or role.startswith("pp:")


def event_text(verb: str, nouns: Mapping[str, str]) -> str:
    """Words a verb and the noun in each role or slot, with no inflection and no full stop.

    >>> event_text("cut", {"agent": "chef", "instrument": "knife", "pp:into": "cube"})
    'the chef will cut using the knife into the cube'
    """
    phrases = {SLOT_ROLES.get(role, role): _phrase(noun) for role, noun in nouns.items()}
    words = [f"at {phrases['location']}"] if "location" in phrases else []
    words += [f"{phrases['agent']} will" if "agent" in phrases else "they", verb]
    if "recipient" in phrases:
        words += [phrases["recipient"], phrases.get("patient", "something")]
    elif "patient" in phrases:
        words.append(phrases["patient"])
    if "instrument" in phrases:
        words.append(f"using {phrases['instrument']}")
    for slot in sorted(slot for slot in phrases if slot.startswith("pp:")):
        words.append(f"{slot.removeprefix('pp:')} {phrases[slot]}")
    return " ".join(words).replace("_", " ")


def _phrase(noun: str) -> str:
    return noun if noun in _PRONOUNS or noun[:1].isupper() else f"the {noun}"
