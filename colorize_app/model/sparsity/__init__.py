"""Presenting sparsity statistics."""
