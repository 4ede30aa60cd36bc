"""Read a path, a host or a command as a reader types it."""
