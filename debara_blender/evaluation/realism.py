"""FID, KID and scene classification accuracy. This module needs the `evaluate` extra."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from torch import Tensor
from torchmetrics import Metric
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance
from transformers import AutoModel
from transformers.utils import logging

from ..errors import DebaraError
from ..layout.room import Room
from .renders import render

FOLDS = 5
BATCH = 16
_MEAN, _DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])  # as it was trained


class Viewer:
    """The feature network."""

    name = "facebook/dinov2-small"  # Oquab et al. 2023; Apache-2.0

    def __init__(self, device: torch.device) -> None:
        logging.disable_progress_bar()
        try:
            self._network = AutoModel.from_pretrained(self.name, use_safetensors=True).to(device).eval()
        except OSError as error:
            raise DebaraError(f"Cannot get {self.name} from Hugging Face. Its first use needs the network") from error
        self._device = device

    @torch.no_grad()
    def features(self, rooms: Sequence[Room]) -> Tensor:
        """[rooms, 384]"""
        parts = []
        for start in range(0, len(rooms), BATCH):
            images = torch.from_numpy(np.stack([render(room) for room in rooms[start : start + BATCH]])) / 255
            pixels = ((images - _MEAN) / _DEVIATION).permute(0, 3, 1, 2).to(self._device)
            parts.append(self._network(pixel_values=pixels).pooler_output.cpu())
        return torch.cat(parts).double()

    @staticmethod
    def compare(reference: Tensor, candidate: Tensor) -> dict[str, float]:
        """Two sets of features, row for row. Like sets give low distances, and an accuracy near 50."""
        passing, half = _AlreadyFeatures(reference.shape[1]), len(reference) // 2
        fid = _measured(FrechetInceptionDistance(passing), reference, candidate)
        with warnings.catch_warnings(action="ignore"):  # that it keeps the features
            kid = KernelInceptionDistance(passing, subsets=1, subset_size=half)
        # KID is unbiased only between different plans, so each half meets the other.
        even, odd = slice(0, 2 * half, 2), slice(1, None, 2)
        kids = [_measured(kid, reference[a], candidate[b])[0].item() for a, b in ((even, odd), (odd, even))]
        accuracy = _accuracy(reference, candidate)
        return {"fid": round(fid.item(), 2), "kid": round(sum(kids) / 2, 3), "sca_percent": round(100 * accuracy, 1)}


class _AlreadyFeatures(torch.nn.Identity):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.num_features = width


def _measured(metric: Metric, reference: Tensor, candidate: Tensor) -> Any:
    metric.reset()
    metric.update(reference, real=True)
    metric.update(candidate, real=False)
    return metric.compute()


def _accuracy(reference: Tensor, candidate: Tensor) -> float:
    """Of a classifier on plans that it has not seen. Both pictures of a plan are in one fold."""
    shrunk = FunctionTransformer(
        lambda features: features / 10**0.5
    )  # which makes the usual penalty ten times as strong
    classifier = make_pipeline(StandardScaler(), shrunk, LogisticRegression(max_iter=2000))
    labels, plans = np.repeat([0, 1], len(reference)), np.tile(np.arange(len(reference)), 2)
    features = torch.cat([reference, candidate]).numpy()
    return float(cross_val_score(classifier, features, labels, groups=plans, cv=GroupKFold(FOLDS)).mean())
