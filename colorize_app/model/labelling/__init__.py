"""The dataset workspace's state, pictures and plots."""
