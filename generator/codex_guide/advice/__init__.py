"""What `explain`, `check` and the playground say about a machine. Pure, like the model."""
