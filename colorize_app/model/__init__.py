"""What the window edits and shows, free of Qt."""
