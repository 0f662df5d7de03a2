"""Facts that are shaped like a tree or a network, which are seen to have a model without a solver."""
