"""The chat pane: opening, streaming, memory and idling. Run it under a display for real painting."""

import os
import random
import statistics
import time

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from desktop_app.model.checks import Check, Finding, Verdict
from desktop_app.model.turn import Status, Turn
from desktop_app.ui.chat.transcript import Transcript
from desktop_app.ui.theme import apply_theme
from tests.support.blocks import cite, conversation_of, result, results, text, use

WORDS = ["margin", "revenue", "rose", "fell", "quarter", "guidance", "supply", "the", "of", "in", "against"]
DELTA = 12  # Characters.
chance = random.Random(7)


def sentence(length=18):
    return f"{' '.join(chance.choices(WORDS, k=length)).capitalize()} {chance.uniform(1, 99):.1f}%."


def source():
    return cite(f"https://site{chance.randrange(40)}.example/page")


def prose(sections=4):
    blocks = [use("a query"), results(*(result(f"https://site{n}.example/page") for n in range(10)))]
    for _ in range(sections):
        blocks += [text(f"## {sentence(3)}\n\n**{sentence(5)}** "), text(sentence(), source())]
        for _ in range(3):
            blocks += [text("\n- "), text(sentence(), source())]
        blocks.append(text(f"\n\n{sentence(40)}\n\n"))
    return blocks


def table(rows):
    blocks = [text("| Company | Revenue | Margin | Comment |\n|---|--:|--:|---|\n")]
    for row in range(rows):
        blocks += [text(f"| Company {row} | "), text(f"${chance.randrange(10, 9999):,}m", source())]
        blocks.append(text(f" | {chance.uniform(1, 40):.1f}% | {sentence(chance.randrange(2, 9))} |\n"))
    return blocks


def deltas(turn, blocks):
    """Each step adds one delta to `turn`. A citation is checked soon after it arrives."""
    for block in blocks:
        words = block.get("text", "")
        turn.blocks.append({**block, "text": ""} if words else block)
        for start in range(0, len(words), DELTA):
            turn.blocks[-1]["text"] += words[start : start + DELTA]
            turn.revision += 1
            yield
        if "citations" in block:
            turn.checks[f"{len(turn.blocks) - 1}.0"] = Check(Finding(Verdict.FOUND))
    turn.end(Status.COMPLETE)
    yield


def settle():
    for _ in range(3):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def ask(pane, conversation):
    turn = Turn(question=sentence(8), parent_id=conversation.tip_id)
    conversation.add(turn)
    pane.show_conversation(conversation)
    settle()
    return turn


class PaintCounter(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() is QEvent.Type.UpdateRequest
        return False


def update_times(pane, earlier_turns, blocks, rate):
    """Milliseconds from the start of each update until it has been painted."""
    turn = ask(pane, conversation_of(*(prose() for _ in range(earlier_turns))))
    paints, times, start = PaintCounter(), [], time.perf_counter()
    pane.installEventFilter(paints)
    for number, _ in enumerate(deltas(turn, blocks)):
        pane.turn_changed(turn)
        time.sleep(0.06 if turn.ended_at else max(0, start + number / rate - time.perf_counter()))
        before, began = paints.count, time.perf_counter()
        settle()
        if paints.count > before:
            times.append((time.perf_counter() - began) * 1000)
    pane.removeEventFilter(paints)
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return f"p50 {statistics.median(times):.1f} ms, p99 {p99:.1f} ms, worst {max(times):.1f} ms"


def share_of_a_core(work):
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return f"{(time.process_time() - cpu) / (time.perf_counter() - wall):.1%} of a core"


def streaming_cpu(pane, earlier_turns):
    turn = ask(pane, conversation_of(*(prose() for _ in range(earlier_turns))))
    steps, loop = deltas(turn, prose(6)), QEventLoop()
    timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: loop.quit() if next(steps, True) else pane.turn_changed(turn))
    timer.start()
    return share_of_a_core(loop.exec)


def opening(pane, make):
    times = []
    for _ in range(5):
        conversation = make()
        start = time.perf_counter()
        pane.show_conversation(conversation)
        settle()
        times.append((time.perf_counter() - start) * 1000)
    return f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def memory(pane):
    sizes = []
    for number in range(1, 501):
        pane.show_conversation(conversation_of(prose()))
        settle()
        if number % 100 == 0:
            sizes.append(f"{psutil.Process().memory_info().rss / 1e6:.0f}")
    return f"{', '.join(sizes)} MB"


def main():
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    apply_theme(app, "light")
    pane = Transcript()
    pane.resize(780, 760)
    pane.show()
    wait(0.2)
    for turns in (20, 200):
        opened = opening(pane, lambda turns=turns: conversation_of(*(prose() for _ in range(turns))))
        print(f"Open {turns} turns: {opened}")
    print("Open a 300-row table:", opening(pane, lambda: conversation_of(table(300))))
    for turn in (1, 200):
        print(f"100 deltas/s at turn {turn}:", streaming_cpu(pane, turn - 1))
        print(f"1,000 deltas/s of prose at turn {turn}:", update_times(pane, turn - 1, prose(40), 1000))
        print(
            f"1,000 deltas/s of a 300-row table at turn {turn}:",
            update_times(pane, turn - 1, table(300), 1000),
        )
    wait(1)
    print("Idle:", share_of_a_core(lambda: wait(2)))
    print("Memory after each 100 of 500 answers:", memory(pane))


if __name__ == "__main__":
    main()
