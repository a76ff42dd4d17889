"""Tagged sentences and their trees, as arrays."""
