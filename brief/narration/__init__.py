"""The brief's opening, which a model words and code checks."""
