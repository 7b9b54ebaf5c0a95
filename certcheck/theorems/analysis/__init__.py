"""Results for analysis penalties on graphs."""
