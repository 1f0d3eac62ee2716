"""The arrays of PyTorch, CuPy and JAX."""
