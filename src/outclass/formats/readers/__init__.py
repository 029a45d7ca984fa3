"""Each format has a module here, and `detection` lists them."""
