"""The English encoder: text in, and the output of one of its adapters out."""
