"""The measures: how strongly two genes are associated."""
