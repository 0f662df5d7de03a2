"""The search for a proof of a statement: rewrite both sides by the laws until algebra closes the gap."""
