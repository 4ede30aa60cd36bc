"""From files and flags to one merged config."""
