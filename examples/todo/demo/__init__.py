"""What `scripts/demo` puts around the app: a launcher, and a replay for people with no model."""
