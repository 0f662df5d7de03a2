"""Statements as polynomial constraints for Z3, on the weights of `cells` or, where those are too many, of `flows`."""
