"""Whatever a caller does, the answer is an exception and the interpreter lives."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded

import parlab


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"preset": "tidy-dialy"}, ValueError, 'did you mean "tidy-daily"'),
        ({"preset": "tiles-easy"}, ValueError, "of the game tiles"),
        ({"preset": "a\0b\ud800"}, ValueError, "unknown preset"),
        ({"preset": 7}, ValueError, "preset is of the wrong type"),
        ({"hint": True}, TypeError, "did you mean 'hints'"),
        ({"undo": "yes"}, ValueError, "undo is of the wrong type"),
        ({"reward": "dense"}, ValueError, "unknown reward"),
        ({"tables": "huge"}, ValueError, "unknown tier"),
        ({"render_mode": "text"}, ValueError, "unknown render mode"),
        ({"max_steps": 2**70}, ValueError, "max_steps is of the wrong type or out of range"),
        ({"max_steps": float("nan")}, ValueError, "float"),
        ({"max_steps": object()}, TypeError, "no argument of type object"),
        ({"nodes": -1}, ValueError, "-1 nodes"),
        ({"capacity": 10**9}, ValueError, "capacity"),
        ({"par": (9, 3)}, ValueError, "low end first"),
        ({"par": (1, 2, 3)}, ValueError, "is no band"),
        ({"scramble": 0}, ValueError, "is no band"),
        ({"scramble": 3, "pool": "ABB/BAAA/B/-"}, ValueError, "keep one"),
        ({"pool": []}, ValueError, "holds no puzzle"),
        ({"pool": 3}, TypeError, "not int"),
        ({"pool": [[1, 2]]}, TypeError, "a puzzle is text"),
        ({"pool": ["ABB/BAAA/B/-", "ABB/BAA/B/-"]}, ValueError, "line 2"),
        ({"pool": ["ABB/BAAA/B/-", "1 2 3/4 5 6/7 0 8"]}, ValueError, "puzzle 2 of the pool"),
        ({"pool": "no-such-file.csv"}, FileNotFoundError, "no-such-file.csv"),
    ],
    ids=lambda value: ascii(value) if isinstance(value, dict) else "",
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        parlab.Env(game="tidy", **options)


@pytest.mark.parametrize("num_envs", [0, -1, 2**16 + 1, 2**64, 1.5, "2", None])
def test_bad_numbers_of_copies(num_envs):
    with pytest.raises(ValueError, match="copies"):
        parlab.VectorEnv(num_envs, game="tidy")


@pytest.mark.parametrize("action", [-1, 4, 2**32, 2**70, 1.0, "L", None, np.zeros(2, int)])
def test_bad_actions(action):
    env = parlab.Env(game="tiles")
    env.reset(seed=1)
    with pytest.raises((ValueError, TypeError, OverflowError)):
        env.step(action)
    assert env.state == env.puzzle


@pytest.mark.parametrize(
    "actions",
    [0, [0], [[0, 1]], [0, 1, 2], [0.0, 1.0], [True, False], ["U", "D"], [2, 4], [2, 2**32], None],
    ids=str,
)
def test_bad_action_arrays_move_no_copy(actions):
    envs = parlab.VectorEnv(2, pool="1 2 3/4 0 5/7 8 6")
    envs.reset()
    with pytest.raises((ValueError, TypeError)):
        envs.step(actions)
    strided = np.zeros(4, ">u2")[::2]
    assert envs.step(strided)[4]["moves"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"puzzle": "1 2 3/4 5 6/7 0 8"}}, "does not fit"),
        ({"options": {"puzzle": "ABB/BAAA/B/-"}}, "not of the game tiles"),
        ({"options": {"puzzle": "1 2 3/4 5 6/7 7 0"}}, "7"),
        ({"options": {"puzzle": ["1 2 3/4 5 6/7 0 8"] * 3}}, "3 puzzles are given"),
        ({"options": {"puzzle": "1 2 3/4 5 6/7 0 8", "par": 3}}, "keep one"),
        ({"options": {"puzle": ""}}, "did you mean 'puzzle'"),
        ({"options": {"reset_mask": np.zeros(2, bool)}}, "reset_mask"),
        ({"options": {"reset_mask": np.ones(3, bool)}}, "reset_mask"),
        ({"options": {"reset_mask": np.ones(2, int)}}, "reset_mask"),
        ({"seed": [1]}, "seed"),
        ({"seed": [1, -1]}, "seed"),
        ({"seed": 1.5}, "seed"),
    ],
    ids=str,
)
def test_bad_resets_leave_the_episode(arguments, message):
    envs = parlab.VectorEnv(2, game="tiles", render_mode="ansi")
    envs.reset(seed=1)
    before = envs.render()
    with pytest.raises(ValueError, match=message):
        envs.reset(**arguments)
    assert envs.render() == before


USES = [lambda e: e.step(e.action_space.sample()), lambda e: e.render(), lambda e: e.action_masks()]


@pytest.mark.parametrize("kind", [parlab.Env, parlab.VectorEnv])
def test_use_before_reset_and_after_close(kind):
    env = kind(game="tidy", render_mode="ansi")
    for use in USES:
        with pytest.raises(ResetNeeded):
            use(env)
    env.reset()
    env.close()
    env.close()
    for use in [*USES, kind.reset, copy.deepcopy, pickle.dumps]:
        with pytest.raises(ClosedEnvironmentError):
            use(env)


def test_an_ended_copy_must_be_reset_where_autoreset_is_disabled():
    envs = parlab.VectorEnv(2, game="tiles", max_steps=1, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})
    envs.reset()
    envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])


def test_a_newer_pickle_is_named_as_such():
    gym = parlab.Env(game="tidy")._gym
    with pytest.raises(ValueError, match="version 2"):
        gym.__setstate__({**gym.__getstate__(), "version": 2})


def test_closing_under_threads_that_step():
    envs = gymnasium.make_vec("parlab/Tiles-v0", 4096, scramble=3)
    envs.reset()
    stepping, errors = threading.Barrier(3), []

    def step_until_closed():
        stepping.wait()
        try:
            while True:
                envs.step(envs.action_space.sample())
        except Exception as error:
            errors.append(str(error))

    threads = [threading.Thread(target=step_until_closed) for _ in range(2)]
    for thread in threads:
        thread.start()
    stepping.wait()
    for _ in range(20):
        envs.reset()
    envs.close()
    for thread in threads:
        thread.join()
    assert ["closed" in error for error in errors] == [True, True]


def test_an_environment_from_before_a_fork_is_refused():
    env = parlab.Env(game="tidy")

    def use():
        with pytest.raises(RuntimeError, match="before a fork"):
            env.reset()
        env.close()

    child = multiprocessing.get_context("fork").Process(target=use)
    child.start()
    child.join()
    assert child.exitcode == 0


def run_python(program):
    return subprocess.run([sys.executable, "-c", program], check=True, capture_output=True).stdout


def test_ctrl_c_ends_a_search_that_has_no_limit():
    printed = run_python("""
import _thread, signal, threading, parlab
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
board = parlab.generate("tiles-6x6")[0]["puzzle"]
threading.Timer(0.3, _thread.interrupt_main).start()
try:
    parlab.solve(board, time_limit=0)
except KeyboardInterrupt:
    print(parlab.solve("ABB/BAAA/B/-")["par"])
""")
    assert int(printed) == 3


def test_ctrl_c_ends_a_reset_that_takes_long():
    printed = run_python("""
import _thread, signal, threading, parlab
signal.signal(signal.SIGINT, signal.default_int_handler)
board = parlab.generate("tiles-6x6")[0]["puzzle"]
env = parlab.Env(preset="tiles-6x6", scramble=3, nodes=10**15)
threading.Timer(0.3, _thread.interrupt_main).start()
try:
    env.reset(options={"puzzle": board})
except KeyboardInterrupt:
    print(env.reset(seed=1)[1]["moves"])
""")
    assert int(printed) == 0


def test_memory_is_flat_over_100_000_environments():
    printed = run_python("""
import psutil, parlab
def resident_after(times):
    for i in range(times):
        env = parlab.Env(game="tiles", scramble=3)
        if i % 2:  # the others are left to the collector
            env.close()
    return psutil.Process().memory_info().rss
early = resident_after(5_000)
print(resident_after(100_000) - early)
""")
    assert int(printed) < 100_000 * 80  # bytes; a leaked handle alone takes more


def test_an_action_too_large_for_any_array_is_outside_the_space():
    env = parlab.Env(game="tidy")
    env.reset()
    with pytest.raises(ValueError, match="outside"):
        env.step(2**70)
