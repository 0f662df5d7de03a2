"""A question to its verdict."""
