"""Turn what the user names into bytes to read."""
