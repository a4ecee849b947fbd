"""Fill the slots: `fits` suits mentions to roles, `offering` makes the offers, and `model` scores and merges them."""
