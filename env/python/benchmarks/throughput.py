"""Prints the steps a second of 1,024 copies on one core, beside Jumanji's if it is installed.

Every environment plays the same random actions on 4x4 boards, one call from Python a
step, with its observations, masks and resets. Each figure is the best of three rounds.
"""

import argparse
import importlib.util
import os
import time
from functools import partial

import gymnasium
import numpy as np

import parlab

COPIES = 1024
DEPTH = 26  # of scrambles: the top of tiles-easy's band
CAP = 640  # tiles' default cap on a 4x4, at which most episodes of random play end


def parlab_player(**options):
    envs = gymnasium.make_vec("parlab/Tiles-v0", COPIES, preset="tiles-easy", **options)
    envs.reset(seed=1)

    def play(actions):
        for row in actions:
            envs.step(row)

    return play


def jumanji_player(vectorise):
    import jax
    from jumanji.environments.logic.sliding_tile_puzzle import SlidingTilePuzzle, generator

    envs = vectorise(SlidingTilePuzzle(generator.RandomWalkGenerator(4, DEPTH), time_limit=CAP))
    step = jax.jit(envs.step)
    state, _ = jax.jit(envs.reset)(jax.random.split(jax.random.PRNGKey(1), COPIES))

    def play(actions):
        nonlocal state
        for row in actions:
            state, timestep = step(state, row)
        jax.block_until_ready(timestep)

    return play


def jumanji_players():
    """Jumanji has two ways to reset a batch. The faster one counts."""
    from jumanji.wrappers import AutoResetWrapper, VmapAutoResetWrapper, VmapWrapper

    return {
        "Jumanji, VmapAutoResetWrapper": partial(jumanji_player, VmapAutoResetWrapper),
        "Jumanji, vmap of AutoResetWrapper": partial(
            jumanji_player, lambda env: VmapWrapper(AutoResetWrapper(env))
        ),
    }


def rate(play, actions):
    play(actions[:2])  # compiles
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        play(actions)
        seconds.append(time.perf_counter() - start)
    return actions.size / min(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2 * (CAP + 1), help="steps in a round")
    actions = np.random.default_rng(1).integers(4, size=(parser.parse_args().calls, COPIES))
    if hasattr(os, "sched_setaffinity"):  # before Go and XLA start their threads
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    ours = {
        "parlab, scrambles": partial(parlab_player, scramble=DEPTH),
        "parlab, pool": partial(parlab_player, pool=parlab.generate("tiles-easy", 1000)),
        "parlab, scrambles, SAME_STEP": partial(
            parlab_player, scramble=DEPTH, autoreset_mode="SameStep"
        ),
    }
    theirs = jumanji_players() if importlib.util.find_spec("jumanji") else {}
    rates = {name: rate(make(), actions.astype(np.int32)) for name, make in (ours | theirs).items()}
    best = max((rates[name] for name in theirs), default=None)
    for name, steps in rates.items():
        ratio = f"{steps / best:8.2f} x Jumanji's best" if best else ""
        print(f"{name:36}{steps / 1e6:7.2f} million steps/s{ratio}")


if __name__ == "__main__":
    main()
