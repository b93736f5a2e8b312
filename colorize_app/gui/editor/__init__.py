"""The workspace in which photos and line art are coloured."""
