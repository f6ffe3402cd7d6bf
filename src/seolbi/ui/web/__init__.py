"""`seolbi serve`: the pages, and the HTTP API that they and other programs use."""
