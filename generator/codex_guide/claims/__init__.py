"""The claims that pages make, the evidence for them, and the gate that compares the two."""
