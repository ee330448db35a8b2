"""What the window's guide is told of the tour."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TourTask:
    agent: str
    branch: str
    title: str
    prompt: str

    @property
    def agent_id(self) -> str:
        return self.agent.lower()

    @property
    def agent_name(self) -> str:
        return f"{self.agent} (scripted)"


@dataclass(frozen=True)
class Tour:
    project: str
    approval: TourTask  # it asks for one, and later fails the check and lands
    question: TourTask  # it asks one, and conflicts with the first
    aside: TourTask  # it needs nobody

    @property
    def tasks(self) -> tuple[TourTask, ...]:
        return self.approval, self.question, self.aside
