"""Files to passages, and CoNLL-U to tokens."""
