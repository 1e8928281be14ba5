"""The engine: the graph that rules see, patterns, rules, and the driver that applies them."""
