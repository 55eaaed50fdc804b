"""The one door to models: servers and the builtin runtime behind one interface, and the router."""
