"""What the build checks. Each check yields problems, and none raises."""
