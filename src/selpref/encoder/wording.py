"""An event's lemmas as the text that the encoder has learnt to judge for typicality."""

from collections.abc import Mapping

_SLOT_ROLES = {"subj": "agent", "obj": "patient", "iobj": "recipient", "using": "instrument"}


def event_text(verb: str, nouns: Mapping[str, str]) -> str:
    """Words a verb and the noun in each role or slot, with no inflection and no full stop.

    >>> event_text("cut", {"agent": "chef", "instrument": "knife", "pp:into": "cube"})
    'the chef will cut using the knife into the cube'
    """
    phrases = {_SLOT_ROLES.get(role, role): f"the {noun}" for role, noun in nouns.items()}
    words = [f"at {phrases['location']}"] if "location" in phrases else []
    words += [f"{phrases['agent']} will" if "agent" in phrases else "they", verb]
    if "recipient" in phrases:
        words += [phrases["recipient"], phrases.get("patient", "something")]
    elif "patient" in phrases:
        words.append(phrases["patient"])
    if "instrument" in phrases:
        words.append(f"using {phrases['instrument']}")
    for slot in sorted(slot for slot in phrases if slot.startswith("pp:")):
        words.append(f"{slot.removeprefix('pp:').replace('_', ' ')} {phrases[slot]}")
    return " ".join(words)
