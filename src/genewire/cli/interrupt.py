"""Makes Ctrl-C prompt, whatever is running."""

import os
import signal
import socket
import threading
import time

_GRACE_SECONDS = 1.2
_INTERRUPTED = 130


def stop_soon_after_ctrl_c() -> None:
    """Python unwinds and tidies up if it can. If a long kernel holds it up, the process just ends.

    That is safe, as results and checkpoints are made to survive a kill.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())

    def watch() -> None:
        while signal.SIGINT not in receiver.recv(64):
            pass
        time.sleep(_GRACE_SECONDS)
        if os.isatty(2):
            os.write(2, b"\x1b[?25h\n")  # a progress bar has hidden the cursor
        os._exit(_INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
