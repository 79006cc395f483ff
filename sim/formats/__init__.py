"""Reading text and single values the way people write them."""
