"""Recording a checkout's files as Git trees, and putting them back."""
