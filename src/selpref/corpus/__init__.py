"""Files to documents, and documents to the tokens table."""

from selpref.corpus.tokens import read_tokens, text_tokens

__all__ = ["read_tokens", "text_tokens"]
