"""What can get out of the sandbox unasked, and what a change newly allows."""
