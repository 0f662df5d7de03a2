"""Timings of symprob, beside its peers where they can do the job."""
