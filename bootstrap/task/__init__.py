"""What the user asks for: bootstrap.toml, the seeds and the rules."""
