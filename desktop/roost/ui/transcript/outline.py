"""Decides which rows a turn has, and in what order."""

import sys
from collections import defaultdict
from collections.abc import Iterator

from roost.model.chats import Activity, Chat
from roost.model.errors import Problem
from roost.model.items import ActionKind, Item, ItemKind, ItemStatus, StepStatus
from roost.ui.theme.colors import Token
from roost.ui.transcript import wording
from roost.ui.transcript.cards import card_rows
from roost.ui.transcript.flow import Flow
from roost.ui.transcript.payload import Payload, section_rows, text_section
from roost.ui.transcript.rows.activity import ActionLine, ActivityHeader
from roost.ui.transcript.rows.base import GAP, CardEnd, Row, Space
from roost.ui.transcript.rows.changes import changes_rows
from roost.ui.transcript.rows.lines import Disclosure, Line, NoticeLine, PlanHeader, TracedLine
from roost.ui.transcript.rows.prompt import Bubble
from roost.ui.transcript.targets import Fold, Key, Toggle
from roost.ui.transcript.text.links import file_link, find_links, short_path
from roost.ui.transcript.text.pieces import PIECE_CHARACTERS, cut
from roost.ui.transcript.text.runs import DIM, Run, Style
from roost.ui.transcript.turn import TOP, LoadedTurn
from roost.ui.wording import in_a_line
from roost.ui.workers.words import sender

_END = sys.maxsize
_THE_USERS = (ItemKind.PROMPT, ItemKind.CARD)
_CHARACTERS_AT_ONCE = 24_000  # of Markdown: a few milliseconds' work


def rebuild(loaded: LoadedTurn, chat: Chat) -> None:
    """Brings the turn's rows up to date. After much new text it stays outdated, to go on later."""
    outline = _Outline(loaded, chat)
    outline.add_turn()
    loaded.rows, loaded.is_outdated = outline.rows, not outline.budget
    loaded.undos = chat.undos


class _Outline:
    def __init__(self, loaded: LoadedTurn, chat: Chat) -> None:
        self.rows: list[Row] = []
        self.budget = _CHARACTERS_AT_ONCE
        self._loaded = loaded
        self._turn = loaded.turn
        self._chat = chat
        self._items = [loaded.items[index] for index in sorted(loaded.items)]
        self._children: defaultdict[int, list[Item]] = defaultdict(list)
        for item in self._items:
            self._children[loaded.parent_of(item)].append(item)

    def add_turn(self) -> None:
        number, top = self._loaded.number, self._children[TOP]
        self.rows.append(Space((number, -1), 0, GAP if number == 0 else 14))
        self._loaded.keys.clear()
        replies = [item for item in top if item.kind not in _THE_USERS]
        model = next((item.model for item in replies if item.model), self._turn.model)
        first_action = next((item for item in top if item.kind is ItemKind.ACTION), None)
        thoughts = self._thoughts(TOP)
        for item in top:
            if item.kind not in _THE_USERS and (item is replies[0] or item.model not in (None, model)):
                model = item.model or model
                self._add_byline((number, item.index, 0), model, item is replies[0])
            key = (number, item.index, 1)
            if item is first_action:
                self._add_activity(key)
            elif item.kind is not ItemKind.ACTION:
                self._add_item(item, key, 0, thoughts)
        if not replies and self._turn.agent_name:
            self._add_byline((number, _END, 0), model, True)
        self.rows += changes_rows((number, _END, 1), self._turn, self._chat)
        self._add_ending((number, _END, 2))

    def _add_byline(self, key: Key, model: str | None, is_first: bool) -> None:
        facts = in_a_line(model or "model not reported", self._turn.reason if is_first else "")
        name = Run(self._turn.agent_name or "Agent", Style("ok", bold=True))
        self.rows.append(Line(key, 0, (name, Run(f"  {facts}", DIM))))

    def _thoughts(self, parent: int) -> list[Item]:
        return [item for item in self._children[parent] if item.kind is ItemKind.REASONING]

    def _add_item(self, item: Item, key: Key, depth: int, thoughts: list[Item]) -> None:
        if item.kind is not ItemKind.REASONING:
            self._loaded.keys[item.index] = key
        match item.kind:
            case ItemKind.PROMPT:
                self._add_prompt(item, key, depth)
            case ItemKind.CARD:
                self.rows += card_rows(
                    item, self._loaded.payloads.get(item.index), self._loaded.opened, key, depth
                )
            case ItemKind.MESSAGE:
                self._add_markdown(item, key, depth)
            case ItemKind.REASONING if item is thoughts[0]:
                self._add_reasoning(thoughts, key, depth)
            case ItemKind.ACTION:
                self._add_action(item, key, depth)
            case ItemKind.PLAN:
                self._add_plan(item, key, depth)
            case ItemKind.NOTICE:
                self._add_notice(item, key, depth)

    def _add_prompt(self, item: Item, key: Key, depth: int) -> None:
        sent = sender(self._turn, self._chat) if item.index == 0 else ""
        if sent:
            self.rows.append(Line(key, depth, (Run(sent, DIM),), "bot"))
        if item.index not in self._loaded.bubbles:
            pieces = cut(item.text) or [""]
            rows = self._loaded.bubbles[item.index] = []
            for place, piece in enumerate(pieces):
                is_last, is_cut = place == len(pieces) - 1, not pieces[place - 1].endswith("\n")
                attachments = item.attachments if is_last else ()
                rows.append(Bubble((*key, place), depth, piece, attachments, is_last, is_cut, not sent))
        self.rows += self._loaded.bubbles[item.index]

    def _add_markdown(self, item: Item, key: Key, depth: int) -> None:
        flow = self._loaded.flows.get(item.index)
        if not flow or flow.key != key:
            flow = self._loaded.flows[item.index] = Flow(item, key, depth, self._chat.folder)
        is_final = not (item.status.is_open and self._turn.status.is_open)
        self.budget -= flow.advance(item.text, is_final, self.budget)
        self.rows += flow.rows

    def _add_disclosure(self, key: Key, depth: int, text: str, fold: Fold) -> bool:
        is_open = fold in self._loaded.opened
        self.rows.append(Disclosure(key, depth, Run(text, DIM), Toggle(key[0], fold), is_open))
        return is_open

    def _add_reasoning(self, thoughts: list[Item], key: Key, depth: int) -> None:
        title = wording.thought(thoughts)
        if not any(item.text for item in thoughts):
            self.rows.append(Line(key, depth, (Run(title, DIM),), "sparkles"))
        elif self._add_disclosure(key, depth, title, ("reasoning", self._loaded.parent_of(thoughts[0]))):
            for item in thoughts:
                self._loaded.keys[item.index] = (*key, item.index)
                self._add_markdown(item, (*key, item.index), depth)

    def _add_activity(self, key: Key) -> None:
        is_open = ("activity", 0) in self._loaded.opened
        actions = tuple(item for item in self._items if item.kind is ItemKind.ACTION)
        self.rows.append(ActivityHeader(key, 0, actions, is_open))
        if is_open:
            for item in self._children[TOP]:
                if item.kind is ItemKind.ACTION:
                    self._add_item(item, (*key, item.index), 1, [])
            self.rows.append(CardEnd((*key, _END), 0))

    def _add_action(self, action: Item, key: Key, depth: int) -> None:
        is_open = ("item", action.index) in self._loaded.opened
        self.rows.append(ActionLine(key, depth, action, is_open))
        if not is_open:
            return
        is_card = action.action is ActionKind.SUBAGENT
        inner = depth + is_card
        payload = self._loaded.payloads.get(action.index)
        self.rows += self._facts(action, payload, (*key, 0), inner)
        self._add_input(action, (*key, 1), inner)
        thoughts = self._thoughts(action.index)
        for child in self._children[action.index]:
            self._add_item(child, (*key, 2, child.index), inner, thoughts)
        self._add_results(action, (*key, 3), inner)
        self.rows.append(CardEnd((*key, _END), depth) if is_card else Space((*key, _END), depth, 6))

    def _facts(self, action: Item, payload: object, key: Key, depth: int) -> Iterator[Row]:
        facts = [wording.kind_of(action).word, wording.STATUSES[action.status].word, wording.elapsed(action)]
        if isinstance(payload, Payload) and payload.exit_code is not None:
            facts.append(f"exit code {payload.exit_code}")
        yield Line(key, depth, (Run(in_a_line(*facts), DIM),), gap=2)
        for place, path in enumerate(action.paths):
            link = file_link(path, self._chat.folder)
            location = Run(short_path(path, self._chat.folder), Style("link" if link else "dim"), link)
            yield Line((*key, place), depth, (location,), "file-text", gap=2)

    def _add_input(self, item: Item, key: Key, depth: int) -> None:
        if isinstance(payload := self._loaded.payloads.get(item.index), Payload):
            self.rows += payload.input_rows(key, depth, ("whole", item.index) in self._loaded.opened)

    def _add_results(self, item: Item, key: Key, depth: int) -> None:
        payload = self._loaded.payloads.get(item.index)
        if isinstance(payload, Payload):
            self.rows += payload.result_rows(key, depth, ("whole", item.index) in self._loaded.opened)
        elif isinstance(payload, Problem):
            self.rows.append(Line(key, depth, (Run(payload.message),), "triangle-alert", "error", gap=4))
        else:
            self.rows.append(Line(key, depth, (Run("Loading…", DIM),), gap=4))

    def _add_plan(self, plan: Item, key: Key, depth: int) -> None:
        done, total = sum(step.status is StepStatus.DONE for step in plan.steps), len(plan.steps)
        progress = (Run(f"  {done} of {total} done", DIM),) if total else ()
        self.rows.append(PlanHeader(key, depth, (Run("Plan"), *progress), done / total if total else None))
        for place, piece in enumerate(cut(plan.text)):
            self.rows.append(
                Line((*key, 0, place), depth + 1, (Run(piece.rstrip("\n"), DIM),), size=13, gap=0)
            )
        for place, step in enumerate(plan.steps):
            sign = wording.STEPS[step.status]
            text = Run(
                step.text[:PIECE_CHARACTERS], Style("dim" if step.status is StepStatus.DONE else "text")
            )
            self.rows.append(
                Line((*key, 1, place), depth + 1, (text,), sign.icon, sign.tone, 13, 3, sign.word)
            )
        self.rows.append(CardEnd((*key, _END), depth))

    def _add_notice(self, notice: Item, key: Key, depth: int) -> None:
        is_bad = notice.status is ItemStatus.FAILED
        details = Toggle(key[0], ("item", notice.index)) if notice.has_detail else None
        is_open = bool(details and details.fold in self._loaded.opened)
        for place, piece in enumerate(cut(notice.text) or [""] * notice.has_detail):
            runs = tuple(find_links(piece.rstrip("\n"), DIM, self._chat.folder))
            icon = "" if place else "triangle-alert" if is_bad else "info"
            tone: Token = "waiting" if is_bad else "dim"
            if details and not place:
                line = NoticeLine((*key, 0, 0), depth, runs, icon, tone, details=details, is_open=is_open)
                self.rows.append(line)
            else:
                self.rows.append(Line((*key, 0, place), depth, runs, icon, tone, gap=0 if place else GAP))
        if is_open:
            self._add_input(notice, (*key, 2), depth)
            self._add_results(notice, (*key, 3), depth)

    def _add_ending(self, key: Key) -> None:
        turn = self._turn
        if turn.status.is_open:
            sign = wording.WORK.get(self._chat.activity, wording.WORK[Activity.STARTING])
            self.rows.append(Line((*key, 3), 0, (Run(sign.word, Style(sign.tone)),), sign.icon, sign.tone))
            return
        if problem := turn.problem:
            runs = tuple(find_links(problem.message[:PIECE_CHARACTERS], Style(), self._chat.folder))
            self.rows.append(
                Line((*key, 0), 0, runs, "triangle-alert", wording.OUTCOMES[turn.status].tone, 13)
            )
            if problem.diagnostic and self._add_disclosure((*key, 1), 0, "Technical details", ("problem", 0)):
                self.rows += section_rows(text_section("Diagnostic", problem.diagnostic), (*key, 2), 0)
        sign = wording.OUTCOMES[turn.status]
        facts = "".join(f" · {fact}" for fact in wording.summary(turn, self._items))
        runs = (Run(sign.word, Style(sign.tone)), Run(facts, DIM))
        if turn.memory or any(item.kind is ItemKind.ACTION for item in self._items):
            self.rows.append(TracedLine((*key, 3), 0, runs, sign.icon, sign.tone, turn=turn.id))
        else:
            self.rows.append(Line((*key, 3), 0, runs, sign.icon, sign.tone))
