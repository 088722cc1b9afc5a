"""The embedding model, and the vectors that it gives passages."""
