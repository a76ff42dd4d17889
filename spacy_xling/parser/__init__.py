"""Text to trees: the transitions, the oracle, the scorer and the decoder."""
