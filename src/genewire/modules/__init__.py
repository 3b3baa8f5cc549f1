"""Co-expression modules: finding them, refining them, and finding them again."""
