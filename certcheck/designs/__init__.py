"""The design X: where its numbers are stored, and products with it."""
