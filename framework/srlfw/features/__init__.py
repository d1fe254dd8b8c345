"""From sentences to hashed features: columns, the units that they describe, and templates."""
