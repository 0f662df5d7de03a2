"""Derivations with stated densities and masses, as a lecturer would set them out."""
