"""What a network is shown of a word: its vector, traits and pieces."""
