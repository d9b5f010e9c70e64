"""The endpoint's cost beside its peers, and how it holds up. `scripts/bench` runs these, on Linux."""
