"""From a run's evidence to an answer, and the answer's formats."""
