"""Pronoun resolution by agreement, binding, salience and selectional preferences."""

from selpref.anaphora.resolver import Resolution, Resolved, Resolver, can_resolve, whole_documents

__all__ = ["Resolution", "Resolved", "Resolver", "can_resolve", "whole_documents"]
