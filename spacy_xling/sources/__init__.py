"""Which languages to learn from: real ones, ranked by likeness, and made-up ones."""
