"""The association matrix and the network's edges."""
