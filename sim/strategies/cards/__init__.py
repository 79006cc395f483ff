"""Rule cards: what one holds, its file, its name, and how it plays."""
