"""The ways to spread labels over a `Laplacian`, each written once for pictures and datasets.

The response of F is D^-1 L F: how far each value is from the weighted mean of its neighbours.
"""
