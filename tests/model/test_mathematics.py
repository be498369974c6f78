from dataclasses import replace

import numpy as np
import pytest
import torch

from debara_blender.geometry.boxes import POSITION, ROTATION, SIZE
from debara_blender.model.condition import Condition
from debara_blender.model.geometry import turned
from debara_blender.model.objective import chamfer, interchangeable
from debara_blender.model.sampler import SIGMA_MAX, sample
from debara_blender.model.self_score import self_scores
from debara_blender.training.corpus.rooms import make_room
from debara_blender.training.dataset import Example


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def scene(model, index=0):
    example = Example.of(make_room(900, index, "bedroom"))
    boxes = torch.from_numpy(example.boxes)[None]
    plan, room = torch.from_numpy(example.plan)[None], torch.from_numpy(example.room)[None]
    return boxes, Condition(
        plan, room, torch.tensor([model.numbers(example.names)]), torch.zeros_like(boxes, dtype=torch.bool)
    )


def objective(order, known=None):
    target = torch.randn(1, 3, 8, generator=seeded())
    known = torch.zeros(1, 3, 8, dtype=torch.bool) if known is None else known
    condition = Condition(torch.empty(0), torch.empty(0), torch.tensor([[5, 5, 6]]), known)
    return chamfer(target[:, order], target, interchangeable(target, condition), condition.present).item()


def test_the_objective_ignores_swaps_within_a_category_and_not_across():
    assert objective([0, 1, 2]) == objective([1, 0, 2]) == 0
    assert objective([2, 1, 0]) > 1


def test_the_objective_minds_two_pieces_on_one_spot():
    assert objective([0, 0, 2]) > 0.5


def test_pieces_of_different_given_sizes_are_not_interchangeable():
    known = torch.zeros(1, 3, 8, dtype=torch.bool)
    known[..., SIZE] = True
    assert objective([1, 0, 2], known) > 1


def test_the_objective_is_the_mean_squared_distance_for_distinct_categories():
    predicted, target = torch.randn(2, 1, 4, 8, generator=seeded())
    value = chamfer(predicted, target, torch.eye(4, dtype=torch.bool)[None], torch.ones(1, 4, dtype=torch.bool))
    assert value.item() == pytest.approx((predicted - target).square().sum(-1).mean().item())


@pytest.mark.parametrize("level", [0.1, 1.0, 6.0])
@torch.no_grad()
def test_the_denoiser_is_indifferent_to_order_padding_and_quarter_turns(engine, level):
    model, (boxes, condition), sigma = engine.model, scene(engine.model), torch.tensor([level])
    noisy = boxes + level * torch.randn(boxes.shape, generator=seeded())
    expected, count = model(noisy, sigma, condition), boxes.shape[1]
    assert not torch.allclose(expected, noisy, atol=0.01)

    order = torch.randperm(count, generator=seeded())
    shuffled = replace(condition, categories=condition.categories[:, order], plan=condition.plan.flip(1))
    torch.testing.assert_close(model(noisy[:, order], sigma, shuffled), expected[:, order], atol=1e-3, rtol=0)

    def padded(tensor):
        return torch.cat([tensor, torch.zeros_like(tensor[:, :3])], 1)

    longer = Condition(padded(condition.plan), condition.room, padded(condition.categories), padded(condition.known))
    junk = torch.cat([noisy, 9 * torch.randn(1, 3, 8, generator=seeded(1))], 1)
    torch.testing.assert_close(model(junk, sigma, longer)[:, :count], expected, atol=1e-3, rtol=0)

    quarter = torch.tensor([0.0, 1.0])
    result = model(turned(noisy, quarter), sigma, replace(condition, plan=turned(condition.plan, quarter)))
    torch.testing.assert_close(result, turned(expected, quarter), atol=1e-3, rtol=0)


def test_masked_values_return_exactly(engine):
    boxes, condition = scene(engine.model)
    condition.known[0, 0] = True
    for piece, attribute in enumerate((POSITION, ROTATION, SIZE), 1):
        condition.known[0, piece, attribute] = True
    result = sample(engine.model, boxes, condition, torch.tensor([SIGMA_MAX]), 6, seeded())
    assert torch.equal(result[condition.known], boxes[condition.known])
    assert (result != boxes)[~condition.known].all()


def test_a_seed_repeats_and_less_noise_moves_less(engine):
    boxes, condition = scene(engine.model)

    def draw(start, seed):
        return sample(engine.model, boxes, condition, torch.tensor([start]), 6, seeded(seed))

    assert torch.equal(draw(SIGMA_MAX, 1), draw(SIGMA_MAX, 1))
    assert not torch.allclose(draw(SIGMA_MAX, 1), draw(SIGMA_MAX, 2), atol=0.05)
    assert (draw(0.1, 1) - boxes).abs().mean() < 0.06 < (draw(SIGMA_MAX, 1) - boxes).abs().mean()


@pytest.mark.parametrize("index", range(8))
def test_self_score_prefers_a_good_room_to_the_same_pieces_scattered(engine, index):
    good, condition = scene(engine.model, index)
    scattered, rng = good.clone(), np.random.default_rng(index)
    count = good.shape[1]
    scattered[0, :, :2] = torch.from_numpy(rng.uniform(-1, 1, (count, 2))) * condition.room[0, 0]
    scattered[0, :, 2:4] = torch.view_as_real(torch.from_numpy(1j ** rng.integers(4, size=count)))
    candidates = replace(condition, categories=condition.categories.repeat(3, 1))
    scores = self_scores(engine.model, torch.cat([scattered, good, good]), candidates, 4, seeded())
    assert scores[1] < scores[0]
    assert scores[1].item() == pytest.approx(scores[2].item(), rel=1e-4), "every candidate gets the same noise"
