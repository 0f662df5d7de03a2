"""The engine for any number of events."""
