#!/usr/bin/env python3
"""Runs torch.topk for `lanesort bench --torch`, by the protocol in cub/main.cu.

TORCH_DEVICE names another device than cuda, which then shows in the peer's name.
"""
import mmap
import os
import sys
import time

import torch

TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64, "i32": torch.int32, "i64": torch.int64}
DEVICE = os.environ.get("TORCH_DEVICE", "cuda")
synchronize = torch.get_device_module(DEVICE).synchronize


class TopK:
    """The k greatest of each row, in order, into tensors that are already allocated."""

    def __init__(self, rows, k):
        self.rows, self.live, self.k = rows, rows.clone(), k
        self.out = torch.topk(rows, k)

    def restore(self):
        self.live.copy_(self.rows)

    def sort(self):
        torch.topk(self.live, self.k, out=self.out)

    def is_sorted(self):
        want = self.rows.sort(descending=True).values[:, : self.k]
        return torch.allclose(self.out.values, want, rtol=0, atol=0, equal_nan=True)


def run(task, restore, sort, times):
    in_calls, start = 0, time.perf_counter()
    for _ in range(times):
        if restore:
            task.restore()
        called = time.perf_counter()
        if sort:
            task.sort()
        in_calls += time.perf_counter() - called
    synchronize()
    return f"{time.perf_counter() - start} {in_calls}"


def serve(file):
    keys = task = None
    synchronize()  # fails now if there is no such device
    print("torch" if DEVICE == "cuda" else f"torch/{DEVICE}", torch.__version__, flush=True)
    for line in sys.stdin:
        match line.split():
            case ["load", size]:
                mapped = mmap.mmap(file.fileno(), int(size), access=mmap.ACCESS_COPY)
                keys, answer = torch.frombuffer(mapped, dtype=torch.uint8).to(DEVICE, copy=True), 1
            case ["task", name, _, length, k]:
                work, kind = name.split(":")
                task = TopK(keys.view(TYPES[kind]).view(-1, int(length)), int(k)) if work == "topk" and kind in TYPES else None
                answer = int(task is not None)
            case ["run", *numbers]:
                answer = run(task, *map(int, numbers))
            case ["check"]:
                answer = int(task.is_sorted())
            case _:
                sys.exit(f"cannot {line}")
        print(answer, flush=True)


if len(sys.argv) != 2:
    sys.exit("run me through lanesort bench --torch")
with open(sys.argv[1], "rb") as file, torch.inference_mode():
    serve(file)
