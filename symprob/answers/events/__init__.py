"""The general engine, and its verdicts where there is no single value."""
