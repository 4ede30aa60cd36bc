"""From the config and the requirements to the policy in effect."""
