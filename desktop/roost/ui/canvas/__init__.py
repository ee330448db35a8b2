"""The Processes page: projects, branches and chats, as a canvas or as a list."""
