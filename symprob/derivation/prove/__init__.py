"""The search for a proof of a statement: rewrite both sides by the laws until algebra closes the gap.

`prover` splits the goal into cases and says which laws it may cite. `search` goes from one of its `states` to the next
by `moves`, those of `routine` first, and sees by a `fingerprint` when the sides agree. `margins` and `common_factor`
end an inequality by the sign of a difference. `writeup` then sets each of the two `halves` and has them meet.
"""
