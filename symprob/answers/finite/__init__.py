"""The engine for finite variables, tables and networks."""
