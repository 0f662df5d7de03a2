"""The laws, a chapter to a module."""
