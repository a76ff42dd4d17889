"""Making, loading and packaging a pipeline for one language."""
