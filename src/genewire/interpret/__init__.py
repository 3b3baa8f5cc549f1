"""What modules mean: traits, hubs, enrichment and preservation."""
