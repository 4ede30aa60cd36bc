"""The reader's real machine: its disk, its Git, and the saving of files."""
