"""The questions that families and teachers bring: house rules, luck, and the worth of a starting hand."""
