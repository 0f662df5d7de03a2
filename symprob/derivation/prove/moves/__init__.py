"""The ways to rewrite one quantity: by the laws of events, by an independence, and by a given relation or bound."""
