"""Run the weights of a spaCy tagger and parser in NumPy, many passages at a time.

spaCy embeds every token and steps through small batches. Here each distinct word is embedded
once, the encoder works on blocks that stay in the processor's cache, and hundreds of passages
take their next transition together. The weights, and so the analyses, are spaCy's own.
"""

from selpref.parsing.runtime.network import Network, supports

__all__ = ["Network", "supports"]
