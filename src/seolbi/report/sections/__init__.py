"""The parts of a report, each with its opening sentences and its body."""
