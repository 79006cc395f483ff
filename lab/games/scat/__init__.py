"""Scat's advice, rule card, card table and training."""
