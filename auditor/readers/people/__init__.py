"""What people save: mail, messengers, pasted chats, exports and tables."""
