"""Samples, traits, hubs and enrichment."""
