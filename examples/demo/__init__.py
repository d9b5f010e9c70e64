"""What `scripts/demo` puts around the examples: a launcher, and a scripted replay for people with no model."""
