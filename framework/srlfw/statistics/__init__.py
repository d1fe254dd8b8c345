"""How sure a score is, and whether two systems really differ. All of it works on counts by sentence."""
