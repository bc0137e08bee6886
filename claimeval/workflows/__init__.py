"""What the commands do, as functions of a store and a category."""
