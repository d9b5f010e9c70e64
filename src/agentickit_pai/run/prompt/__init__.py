"""What the model is sent: the history, the system prompt, page state and files."""
