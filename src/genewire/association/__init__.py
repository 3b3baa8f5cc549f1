"""The measures: how strongly two genes are tied."""
