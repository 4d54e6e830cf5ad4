"""Remake the encoder: its backbone, and the adapter that rates sentences and events."""
