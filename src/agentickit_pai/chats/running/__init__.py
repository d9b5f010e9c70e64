"""The runs of stored chats while they are in progress, and those who follow them from any worker."""
