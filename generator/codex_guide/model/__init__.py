"""The policy model: scenario in, verdict out. No disk, clock, network or translated text."""

# The release that the model describes, and that the gate holds the claims to.
CODEX_RELEASE = "0.173.0"
