"""One function for each thing that can be wanted. `engine` lists them."""
