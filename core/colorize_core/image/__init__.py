"""Colouring pictures: from strokes and a grey image to full-size colour."""
