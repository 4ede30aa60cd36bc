"""What the browser's worker runs. Pure, like the model; `worker.Worker` is the way in."""
