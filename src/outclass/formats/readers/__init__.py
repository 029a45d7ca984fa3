"""One module for each format. `detection` lists them."""
