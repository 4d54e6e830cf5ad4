"""Parse experimenters' sentences as they are written, however implausible."""
