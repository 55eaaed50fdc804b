"""A note for each meeting, made of what the lanes kept from it."""
