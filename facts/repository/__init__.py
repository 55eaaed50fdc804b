"""Facts about git repositories. Nothing here writes in one, or runs a program that its config names."""
