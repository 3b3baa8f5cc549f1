"""The methods that infer a gene regulatory network."""
