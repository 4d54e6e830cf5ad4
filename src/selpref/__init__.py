"""How well a noun fits a role of a verb: selectional preferences from any corpus."""
