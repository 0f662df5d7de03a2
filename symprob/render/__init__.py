"""A laid-out sheet in each output format."""
