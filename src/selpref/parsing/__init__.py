"""Passages to Universal Dependencies tokens."""
