"""Golf's advice, rule card, card table and training."""
