"""From what a user handed over, and the habits of their tool, to the problem in the paper's scale."""
