"""Layers that map n words to n rows, their batches, and gradient descent."""
