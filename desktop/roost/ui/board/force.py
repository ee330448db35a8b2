"""The question before the plan's rules are overruled."""

from PySide6.QtWidgets import QWidget

from roost.model.plans import PlanTask
from roost.ui.widgets.dialogs import Dialog, is_accepted
from roost.ui.widgets.field import Field
from roost.ui.widgets.text import Paragraph

_UNCHECKED = "It is marked done without its checks, and what requires it can start. Memory records this."


async def is_meant(parent: QWidget, task: PlanTask, obstacle: str | None = None) -> bool:
    """With an obstacle, it is about starting. The id must be typed, so that no stray click or key does it."""
    if obstacle is None:
        title, said, action = f"Force task {task.id} to done?", _UNCHECKED, "Force done"
    else:
        title, said, action = f"Start task {task.id} anyway?", obstacle, "Force start"
    field = Field(name="The task's id")
    body = (Paragraph(task.title), Paragraph(said, tone="dim"), Paragraph(f"Type {task.id} to confirm."))
    dialog = Dialog(parent, title, *body, field, action=action, can_cancel=True)
    dialog.action_button.setEnabled(False)
    field.textChanged.connect(lambda typed: dialog.action_button.setEnabled(typed.strip() == task.id))
    field.returnPressed.connect(dialog.action_button.click)
    field.setFocus()
    return await is_accepted(dialog)
