"""What FLEx, Toolbox and ELAN share: tiers of words, morphs, glosses and tags."""
