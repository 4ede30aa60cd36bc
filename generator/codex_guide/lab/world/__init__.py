"""What a real command finds in the jail: its programs, their settings, and package registries."""
