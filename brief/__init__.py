"""The morning e-mail and the doctor."""
