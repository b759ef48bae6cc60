"""Time the student's C++ LSTM kernel against PyTorch's LSTM, forwards and backwards.

Both run on one thread, in turn, on the same batches. The times are CPU milliseconds for a batch.
"""

import argparse
import statistics
import time
from collections.abc import Callable

import torch
from tables import print_table

from pydfs._train.student.lstm import BiLstm
from pydfs._train.student.network import Shape

_BATCH_WORDS = 2500
_SENTENCE_LENGTHS = (8, 12, 18, 26, 40)

Layer = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def milliseconds(layer: Layer, words: torch.Tensor, lengths: torch.Tensor) -> float:
    start = time.process_time()
    torch.autograd.backward(layer(words, lengths).square().sum())
    return 1000 * (time.process_time() - start)


def compare(inputs: int, width: int, repetitions: int) -> tuple[float, float]:
    """A batch's sentences have one length, so PyTorch spends nothing on padding."""
    layer, kernel, pytorch = BiLstm(inputs, width), [], []
    for length in _SENTENCE_LENGTHS:
        lengths = torch.full((_BATCH_WORDS // length,), length)
        words = torch.randn(int(lengths.sum()), inputs, requires_grad=True)
        times = [
            (milliseconds(layer, words, lengths), milliseconds(layer.in_pytorch, words, lengths))
            for _ in range(repetitions)
        ]
        kernel.append(statistics.median(one for one, _ in times))
        pytorch.append(statistics.median(one for _, one in times))
    return statistics.mean(kernel), statistics.mean(pytorch)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--repetitions", type=int, default=5, help="Number of runs of each batch.")
    repetitions = cli.parse_args().repetitions
    torch.set_num_threads(1)
    shape, rows = Shape(), []
    for number, width in enumerate(shape.layers):
        kernel, pytorch = compare(shape.vector if number else shape.embedding, width, repetitions)
        rows.append((f"{number + 1}", kernel, pytorch, f"{pytorch / kernel:.1f} ×"))
    print_table(("Layer", "Kernel", "PyTorch", "Speed-up"), rows)


if __name__ == "__main__":
    main()
