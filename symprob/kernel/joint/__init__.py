"""The joint distribution as a product of the stated densities and masses, and the integrals that it gives."""
