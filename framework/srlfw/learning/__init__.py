"""What a learner gets and gives, and the inference that the core does with its scores."""
