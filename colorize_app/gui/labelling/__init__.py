"""The dataset workspace."""
