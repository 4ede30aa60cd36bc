"""What the build checks besides the claims. Each check yields problems, and none raises."""
