"""The playground: the model and `check`, run in the browser on the reader's own files."""
