import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import parlab

TILES, TIDY = "parlab/Tiles-v0", "parlab/Tidy-v0"
PRESETS = [
    *((TILES, f"tiles-{name}") for name in ("easy", "medium", "hard")),
    *((TILES, f"tiles-{side}x{side}") for side in range(3, 9)),
    *((TIDY, f"tidy-{name}") for name in ("daily", "endless", *range(5, 13))),
]
EVERYTHING = {"taps": True, "undo": True, "restart": True, "hints": True, "extra_shelf": True}
ROOM = "ABB/BAAA/B/-"  # par 3, by 1>3 2>1 2>3


def play(env, *names):
    """Takes the actions of these names, and returns the last step."""
    for name in names:
        step = env.step(env.unwrapped.action_names.index(name))
    return step


def started(puzzle, **options):
    env = parlab.Env(pool=[puzzle], **options)
    env.reset()
    return env


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        *((env_id, {"preset": preset}) for env_id, preset in PRESETS),
        (TILES, EVERYTHING),
        (TIDY, EVERYTHING),
        (TILES, {"scramble": (2, 9), "reward": "shaped"}),
        (TIDY, {"pool": [ROOM, "CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-/-"], "reward": "sparse"}),
    ],
    ids=str,
)
def test_check_env_has_no_complaint(env_id, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id, **options).unwrapped)


@pytest.mark.parametrize(("env_id", "preset"), [(TILES, "tiles-easy"), (TIDY, "tidy-daily")])
def test_default_presets(env_id, preset):
    default, named = gymnasium.make(env_id), gymnasium.make(env_id, preset=preset)
    assert data_equivalence(default.reset(seed=1), named.reset(seed=1))


def test_a_known_board():
    env = gymnasium.make(TILES, preset="tiles-3x3", render_mode="ansi")
    observation, info = env.reset(options={"puzzle": "1 2 3/4 5 6/7 0 8"})
    assert observation.tolist() == [[1, 2, 3], [4, 5, 6], [7, 0, 8]]
    assert env.render() == "1 2 3\n4 5 6\n7 . 8\n"
    assert env.unwrapped.action_names == ["U", "D", "L", "R"]
    assert (info["par"], info["action_mask"].tolist()) == (1, [0, 1, 1, 1])

    unchanged, reward, terminated, _, info = play(env, "U")
    assert (unchanged == observation).all()
    assert (reward, terminated, info["legal"], info["moves"]) == (-1, False, False, 0)

    _, reward, terminated, truncated, info = play(env, "L")
    assert (reward, terminated, truncated, info["solved"]) == (-1, True, False, True)
    assert not info["action_mask"].any()


def test_a_small_room_is_padded_and_masked():
    env = gymnasium.make(TIDY, preset="tidy-5")
    observation, info = env.reset(options={"puzzle": ROOM})
    shelves = [[1, 2, 2, 0], [2, 1, 1, 1], [2, 0, 0, 0], [0, 0, 0, 0]]
    assert observation.tolist() == shelves + [[6] * 4] * 3
    legal = np.array(env.unwrapped.action_names)[info["action_mask"] == 1]
    assert legal.tolist() == ["1>3", "1>4", "2>4", "3>1", "3>4"]
    assert play(env, "1>3", "2>1", "2>3")[4]["solved"]
    assert (env.unwrapped.puzzle, env.unwrapped.route) == (ROOM, "1>3 2>1 2>3")
    assert env.unwrapped.state == "AAAA/-/BBBB/-"


def test_masks_in_both_conventions():
    env = gymnasium.make(TIDY)
    mask = env.reset(seed=1)[1]["action_mask"]
    method = env.get_wrapper_attr("action_masks")()
    assert (mask.dtype, method.dtype) == (np.int8, np.bool_)
    assert method.tolist() == (mask == 1).tolist()
    assert env.step(env.action_space.sample(mask))[4]["legal"]


def test_results_are_not_overwritten():
    env = started(ROOM)
    first = play(env, "1>3")
    kept = copy.deepcopy(first)
    play(env, "2>1")
    assert data_equivalence(first, kept)


def test_seeds():
    env = parlab.Env(preset="tidy-daily")

    def puzzle(seed):
        env.reset(seed=seed)
        return env.puzzle

    seeds = [0, 1, 2**64 - 1, 2**64, 2**64 + 1, 2**200]
    puzzles = [puzzle(seed) for seed in seeds]
    assert puzzles == [puzzle(seed) for seed in seeds]
    assert len({*puzzles, puzzle(None)}) == len(seeds) + 1
    unseeded = [parlab.Env(preset="tidy-daily").reset()[0] for _ in range(2)]
    assert not np.array_equal(*unseeded)


def test_par_bands():
    env = gymnasium.make(TILES, par=(24, 25))
    assert {env.reset(seed=seed)[1]["par"] for seed in range(30)} == {24, 25}
    env = gymnasium.make(TIDY)
    for band in (19, (19, 19), "19-19", np.int64(19)):
        assert env.reset(options={"par": band})[1]["par"] == 19
        assert parlab.solve(env.unwrapped.puzzle)["par"] == 19


def test_par_is_minus_one_unless_proved():
    assert parlab.Env(game="tiles", scramble=5).reset()[1]["par"] == -1
    assert parlab.Env(pool="2 1 3/4 5 6/7 8 0").reset()[1]["par"] == -1
    hardest = "8 6 7/2 5 4/3 0 1"
    assert parlab.Env(pool=hardest, nodes=1).reset()[1]["par"] == -1
    assert parlab.Env(pool=hardest).reset()[1]["par"] == 31


def test_pool_from_a_file_with_level_and_exclude(tmp_path):
    path = tmp_path / "levels.csv"
    path.write_text(f"level,puzzle\n1,{ROOM}\n2,AAB/BBBA/A/-\n2,ABAB/BABA/-/-\n")

    def drawn(**options):
        env = parlab.Env(**options)
        return {env.reset(seed=seed) and env.puzzle for seed in range(40)}

    assert len(drawn(pool=path)) == len(drawn(pool=str(path))) == 3
    assert drawn(pool=path, level=1) == {ROOM}
    assert drawn(pool=path, level=2, exclude=["-/-/XYXY/YXYX"]) == {"AAB/BBBA/A/-"}


def test_capacity_and_level_shape_the_room():
    observation, _ = parlab.Env(preset="tidy-endless", capacity=5, level=3).reset()
    assert observation.shape == (11, 5)
    assert np.bincount(observation.flat).tolist() == [10] + [5] * 6 + [0] * 3 + [15]


def test_controls():
    env = started(ROOM, **EVERYTHING, max_hints=1)
    assert env.action_names[-4:] == ["undo", "restart", "hint", "shelf"]
    info = play(env, "hint")[4]
    assert (env.action_names[info["hint"]], info["moves"]) == (parlab.solve(ROOM)["route"][:3], 0)
    info = play(env, "hint")[4]
    assert (info["legal"], info["hint"]) == (False, -1)
    assert play(env, "1>3", "2>1", "undo")[4]["moves"] == 1
    play(env, "shelf", "restart")
    assert env.state == ROOM + "/-"


def test_taps_and_hint_sources():
    board = "1 2 3/4 5 6/0 7 8"
    assert play(started(board, taps=True), "tap 8")[1:3] == (-2, True)
    assert play(started(board, hints=True), "D", "hint")[4]["hint_undos"] == 1
    afresh = play(started(board, hints=True, hint_source="search"), "D", "hint")[4]
    assert (afresh["hint_undos"], afresh["hint"]) == (0, 0)


def test_rewards_and_the_cap():
    env = started(ROOM, reward="sparse")
    assert [play(env, move)[1] for move in ("1>3", "2>1", "2>3")] == [0, 0, 1]
    env = started(ROOM, max_steps=2)
    assert [play(env, "1>1")[2:4] for _ in range(2)] == [(False, False), (False, True)]


def test_frames_keep_one_size_and_show_tiles_in_place():
    env = started(ROOM, extra_shelf=True, render_mode="rgb_array")
    before = env.render()
    play(env, "shelf")
    assert before.shape == env.render().shape == (384, 512, 3)
    assert (before != env.render()).any()

    def green(board):
        red, green, _ = started(board, render_mode="rgb_array").render().astype(int).T
        return (green > red + 20).sum()

    assert green("1 2 3/4 5 6/7 8 0") / green("1 2 3/0 4 5/8 6 7") == pytest.approx(8 / 3, 0.05)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    ("env_id", "options", "first"),
    [
        (TILES, {}, {}),
        (TILES, {"scramble": (4, 12)}, {}),
        (TIDY, {"preset": "tidy-endless"}, {}),
        (TIDY, {"scramble": 6}, {}),
        (TIDY, {}, {"puzzle": "mug jar jar/jar mug mug mug/jar/-"}),
    ],
    ids=str,
)
def test_a_twin_goes_on_as_the_original(twin_of, env_id, options, first):
    """Position, counts, undo history and the stream of puzzles all show in further play."""

    def wander(env, steps):
        rng, seen = np.random.default_rng(0), []
        for _ in range(steps):
            legal = np.flatnonzero(env.unwrapped.action_masks())
            seen += [env.step(rng.choice(legal)), env.unwrapped.route]
            if any(seen[-2][2:4]):
                seen.append(env.reset())
        return seen

    env = gymnasium.make(env_id, **options, **EVERYTHING, max_steps=25, max_hints=2)
    env.reset(seed=5, options=first)
    wander(env, 7)
    twin = twin_of(env)
    expected = wander(env, 100)
    env.close()
    assert data_equivalence(wander(twin, 100), expected, exact=True)


def test_a_pickle_needs_neither_the_pool_file_nor_a_reset(tmp_path):
    path = tmp_path / "pool.txt"
    path.write_text(ROOM)
    saved = pickle.dumps(parlab.Env(pool=path))
    path.unlink()
    assert pickle.loads(saved).reset()[1]["par"] == 3
