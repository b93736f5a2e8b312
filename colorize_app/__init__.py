"""The Colorize application. Programs should import `colorize_core`; nothing here is public."""
