"""The engine for densities and infinite families."""
