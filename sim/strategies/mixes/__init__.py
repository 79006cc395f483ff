"""Strategies that are made of weighted strategies."""
