"""What common programs do, as far as their words show it."""
