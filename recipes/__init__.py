"""Remake the shipped English model. Run from the repository's root: python -m recipes.english"""
