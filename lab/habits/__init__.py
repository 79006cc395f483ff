"""Learns how a person plays from the rounds that they have played."""
