"""What a reader is told of each `from_…` share of an explained fit."""

COMPONENTS = {
    "teachers": "language models",
    "corpus": "likeness to the nouns seen there",
    "seen": "having been seen there",
    "prior": "the noun and the slot in general",
    "competition": "fitting the rival role better",
    "given": "the given nouns",
}
