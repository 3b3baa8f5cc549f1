"""The default edge method, ``auto``. docs/default-network.md gives its formulas."""
