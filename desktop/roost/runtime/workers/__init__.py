"""Workers: chats that an owner starts, follows and stops through tools."""
