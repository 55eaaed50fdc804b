"""Questions for a person at a terminal. Without one, each takes its default."""

import sys

from core.text.phrases import one_line


class Dialogue:
    def __init__(self, *, asks: bool) -> None:
        self.asks = asks and sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
        self.said: list[str] = []

    def say(self, text: str, *, always: bool = False) -> None:
        self.said.append(text)
        # Standard output is left to --json.
        if always or sys.stderr.isatty():
            print(one_line(text), file=sys.stderr)

    def ask(self, question: str, default: str = "") -> str:
        if not self.asks:
            return default
        print(question + (f" [{default}]: " if default else ": "), end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        if not answer:
            raise KeyboardInterrupt
        return answer.strip() or default

    def confirm(self, question: str, *, default: bool) -> bool:
        while True:
            answer = self.ask(f"{question} (y/n)", "y" if default else "n").lower()
            if answer in ("y", "yes", "n", "no"):
                return answer.startswith("y")

    def pick(self, question: str, choices: list[str]) -> int:
        """Return the index of a choice. The first is the default."""
        if not self.asks or len(choices) == 1:
            return 0
        numbers = [str(number) for number in range(1, len(choices) + 1)]
        for number, choice in zip(numbers, choices, strict=True):
            print(f"  {number}. {one_line(choice)}", file=sys.stderr)
        while (answer := self.ask(question, "1")) not in numbers:
            print(f"Give a number from 1 to {len(choices)}.", file=sys.stderr)
        return numbers.index(answer)
