"""Filler told from news."""
