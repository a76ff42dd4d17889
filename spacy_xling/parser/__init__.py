"""Arrays to trees: transitions, oracle, layers, decoder, training."""
