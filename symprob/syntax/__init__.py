"""Text, LaTeX, documents, CSV and BIF to terms."""
