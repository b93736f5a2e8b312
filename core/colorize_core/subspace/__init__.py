"""Labelling datasets through graphs of sparse and low-rank codes."""
