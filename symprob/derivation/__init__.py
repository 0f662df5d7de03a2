"""Strategies that look for a proof."""
