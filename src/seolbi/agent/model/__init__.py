"""A language model as a policy: the transcript it is sent, how it calls tools, and where it runs."""
