"""Raw text: cutting it into sentences, keeping track of its characters, and comparing two segmentations."""
