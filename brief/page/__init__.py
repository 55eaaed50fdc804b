"""The brief laid out for reading: its four parts as rows, and which of those fit in the mail."""
