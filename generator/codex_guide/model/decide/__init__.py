"""From a policy and an action to a verdict."""
