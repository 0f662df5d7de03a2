"""The laws, the proof record, and the checker that replays a proof."""
