"""Files to documents, and documents to the tokens table."""
