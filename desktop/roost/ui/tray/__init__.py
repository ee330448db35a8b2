"""Roost outside its window: the tray icon, notifications and the hotkey."""
