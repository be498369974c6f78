"""The geometry that the network sees. Boxes are [..., 8] in the order of `layout.boxes`.

Each piece looks at the room in its own frame: the quarter turn nearest to its noisy yaw. Walls stay
square in that frame, and the network is the same for a room and for that room turned by 90 degrees.
"""

import torch
from torch import Tensor

PAIR_FEATURES = 16
Vector = tuple[Tensor, Tensor]


def _unturn(x: Tensor, y: Tensor, cos: Tensor, sin: Tensor) -> Vector:
    return torch.addcmul(x * cos, y, sin), torch.addcmul(y * cos, x, sin, value=-1)


def _squash(x: Tensor, y: Tensor, scale: float) -> Vector:
    """Keeps the direction, and is finest near zero."""
    factor = (x * x + y * y + scale**2).rsqrt() * 2
    return x * factor, y * factor


def quarter_frames(boxes: Tensor) -> Tensor:
    """[..., 2]: cos and sin of the nearest quarter turn."""
    axis = boxes[..., 2:4]
    mostly_x = axis[..., :1].abs() >= axis[..., 1:].abs()
    return torch.where(axis < 0, -1.0, 1.0) * torch.cat([mostly_x, ~mostly_x], -1)


def turned(boxes: Tensor, frames: Tensor, back: bool = False) -> Tensor:
    """The boxes as seen in their frames, or back from there."""
    cos, sin = frames[..., :1], -frames[..., 1:] if back else frames[..., 1:]
    x, y = _unturn(boxes[..., 0:4:2], boxes[..., 1:4:2], cos, sin)
    return torch.cat([torch.stack([x, y], -1).flatten(-2), boxes[..., 4:]], -1)


def pair_features(pieces: Tensor, frames: Tensor, plan: Tensor) -> Tensor:
    """How each of N pieces lies to each piece and each of M plan boxes: [B, N, N + M, PAIR_FEATURES]."""
    axis = torch.nn.functional.normalize(pieces[..., 2:4], dim=-1, eps=0.3)
    pieces = torch.cat([pieces[..., :2], axis, pieces[..., 4:5], pieces[..., 5:].clamp(min=0)], -1)
    others = torch.cat([pieces, plan.expand(len(pieces), -1, -1)], 1)
    x, y, cos, sin, bottom, width, depth, _ = pieces.permute(2, 0, 1).contiguous()[..., None]
    ox, oy, ocos, osin, obottom, owidth, odepth, oheight = others.permute(2, 0, 1).contiguous()[:, :, None]
    fcos, fsin = frames[..., :1], frames[..., 1:]
    width, depth, owidth, odepth = width / 2, depth / 2, owidth / 2, odepth / 2

    dx, dy = _unturn(ox - x, oy - y, fcos, fsin)  # the other, from the piece's frame
    tcos, tsin = _unturn(ocos, osin, fcos, fsin)
    along, across = _unturn(-dx, -dy, tcos, tsin)  # the piece, from the other's own axes
    beyond = along.clamp(-owidth, owidth) - along, across.clamp(-odepth, odepth) - across
    nearest = _unturn(*beyond, tcos, -tsin)  # from the piece to the closest point of the other
    rcos, rsin = _unturn(ocos, osin, cos, sin)
    c, s = rcos.abs(), rsin.abs()
    reach, overhang = width * c + depth * s, along.abs() - owidth
    gaps = [
        overhang - reach,
        across.abs() - odepth - width * s - depth * c,
        dx.abs() - width - owidth * tcos.abs() - odepth * tsin.abs(),
        dy.abs() - depth - owidth * tsin.abs() - odepth * tcos.abs(),
    ]
    apart = torch.maximum(torch.maximum(gaps[0], gaps[1]), torch.maximum(gaps[2], gaps[3]))
    fine = (torch.stack([*gaps, 2 * apart, overhang + reach, bottom - obottom - oheight]) * 1.5).tanh()
    vectors = [*_squash(dx, dy, 2.5), *_squash(along, across, 1.5), *_squash(*nearest, 0.8)]
    return torch.cat([fine, torch.stack([*vectors, tcos, tsin, rsin])]).permute(1, 2, 3, 0)
