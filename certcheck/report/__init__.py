"""Results, put into words."""
