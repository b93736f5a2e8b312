"""Learning on any graph. Nothing here knows of pictures or faces."""
