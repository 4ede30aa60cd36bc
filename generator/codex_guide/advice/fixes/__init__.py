"""A fix is tried before it is offered."""
