"""Finds the mathematics in LaTeX, Markdown and notebook files, with the words around it."""

SUFFIXES = (".tex", ".md", ".markdown", ".rmd", ".qmd", ".ipynb")
