"""Settings, and the one place that wires a plant together."""
