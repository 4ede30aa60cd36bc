"""The policy model: scenario in, verdict out. No disk, clock, network or translated text.

Comments cite Codex's source by its path under `codex-rs/` in github.com/openai/codex, as of
0.148.0. Where the pinned release does otherwise, the model follows the lab's recordings.
"""

# The release that the model describes, and that the gate holds the claims to.
CODEX_RELEASE = "0.173.0"
