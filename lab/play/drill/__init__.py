"""Positions for the drill, Knock or draw?"""
