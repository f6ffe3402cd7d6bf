"""Reading a question without a model: tag what it mentions, then work out what it asks for."""
