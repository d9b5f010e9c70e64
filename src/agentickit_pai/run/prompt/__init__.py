"""The prompt that the model is sent: the history, the instructions, page state and files."""
