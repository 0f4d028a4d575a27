"""Your planner and your learners in a grid world. Run it with `python experiment.py`."""

import matplotlib.pyplot as plt
import numpy as np
from gridworld import MOVES, GridWorld
from matplotlib.colors import LinearSegmentedColormap
from reinforcement import (
    NO_ACTION,
    action_values,
    discounted_returns,
    epsilon_greedy,
    greedy_in_the_limit,
    greedy_policy,
    imitate,
    optimistic_policy,
    q_learning,
    value_iteration,
)

from autograder import run_experiment

MAZE = [
    "..+..",
    "S..X.",
    ".#...",
    "....$",
]
EXITS = {"+": 1, "$": 10, "X": -10}
GAMMA, MAX_STEPS = 0.95, 50
C = 200.0  # For greedy_in_the_limit.
BONUS = 50.0  # For optimistic_policy.
SHADES = LinearSegmentedColormap.from_list("values", ["lightyellow", "mediumseagreen"])


def maze(seed=0):
    return GridWorld(MAZE, EXITS, step_reward=-0.1, slip=0.2, seed=seed)


def plan(world, gamma):
    """The optimal V and Q, and how many backups they took."""
    model = world.P, world.R, world.applicable
    V, backups = value_iteration(*model, gamma, 1e-6)
    return V, np.array(action_values(*model, np.array(V), gamma)), backups


def draw_maze(axes, world, V, policy):
    shades = np.full(world.grid.shape, np.nan)
    for (row, column), value, action in zip(world.cells, V, policy):
        mark = world.grid[row, column]
        shades[row, column] = value
        if action == NO_ACTION:
            label = f"{'prize' if EXITS[mark] > 0 else 'pit'}\n{EXITS[mark]:+}"
            box = {"boxstyle": "round", "facecolor": "w"}
            axes.text(column, row - 0.12, label, ha="center", va="center", weight="bold", bbox=box)
        else:
            down, right = 0.16 * np.array(MOVES[int(action)])
            tail = column - right, row - 0.12 - down
            axes.arrow(
                *tail, 2 * right, 2 * down, width=0.025, color="k", length_includes_head=True
            )
        label = f"start {value:.2f}" if mark == "S" else f"{value:.2f}"
        axes.text(column, row + 0.33, label, ha="center")
    axes.set(xticks=[], yticks=[], facecolor="0.3")
    return axes.imshow(shades, cmap=SHADES, vmin=-1, vmax=10)


def values_and_arrows():
    """The best policy, for a short-sighted agent and a far-sighted one"""
    world = maze()
    figure, panels = plt.subplots(1, 2, figsize=(12, 4.8), layout="constrained")
    for axes, gamma in zip(panels, (0.4, GAMMA)):
        V, Q, backups = plan(world, gamma)
        print(f"γ = {gamma}: the start is worth {V[world.start]:.2f}, after {backups} backups.")
        image = draw_maze(axes, world, V, greedy_policy(Q))
        axes.set_title(f"Optimal values and actions, γ = {gamma}")
    figure.colorbar(image, ax=panels, shrink=0.85, label="value (0 where the episode has ended)")
    return figure


def one_state_at_a_time(strategy, *settings):
    """A `choose` for q_learning. Your strategies take tables, so each row goes in as a table."""
    return lambda q, counts: int(strategy(np.array([q]), np.array([counts]), *settings)[0])


def ways_to_explore():
    """Q-learning, with and without exploration"""
    seeds, episodes, block = 6, 800, 40
    rng = np.random.RandomState(0)
    strategies = {
        "greedy": one_state_at_a_time(optimistic_policy, 0.0),
        f"greedy in the limit, c = {C:g}": one_state_at_a_time(greedy_in_the_limit, C, rng),
        f"optimistic, bonus = {BONUS:g}": one_state_at_a_time(optimistic_policy, BONUS),
    }
    world = maze()
    start = np.where(world.applicable, 0.0, -np.inf)
    best = plan(world, GAMMA)[0][world.start]

    figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
    for place, (name, choose) in enumerate(strategies.items()):
        runs = [
            q_learning(maze(seed), start, choose, episodes, MAX_STEPS, 0.2, GAMMA)
            for seed in range(seeds)
        ]
        curve = np.reshape([totals for _, _, totals in runs], (seeds, -1, block)).mean(axis=(0, 2))
        beliefs = [np.max(Q[world.start]) for Q, _, _ in runs]
        print(
            f"{name}:\n"
            f"  With no discount, its last episodes earn {curve[-1]:.1f} each.\n"
            f"  With γ = {GAMMA}, it values the start at {np.mean(beliefs):.1f} (truly {best:.1f})."
        )
        left.plot(np.arange(block, episodes + 1, block), curve, ".-", label=name)
        right.plot(place + np.linspace(-0.15, 0.15, seeds), beliefs, "o")
    left.set(xlabel="episodes", ylabel=f"undiscounted total per episode (mean of {seeds} runs)")
    left.set_title("What each agent earns while it learns")
    left.legend()
    right.axhline(best, color="k", linestyle=":")
    right.text(-0.45, best - 0.1, "optimal, by\nvalue iteration", va="top")
    names = [name.replace(", ", "\n") for name in strategies]
    right.set(xticks=range(len(names)), xticklabels=names, xlim=(-0.5, 2.5))
    right.set(ylabel=f"highest Q of the start (discounted, γ = {GAMMA})")
    right.set_title("What each run has learned")
    return figure


def follow(world, act):
    """One episode of taking act(state), as arrays of its states, actions and rewards."""
    steps, state, done = [], world.reset(), False
    while not done and len(steps) < MAX_STEPS:
        action = int(act(state))
        next_state, reward, done = world.step(action)
        steps.append((state, action, reward))
        state = next_state
    return [np.array(column) for column in zip(*steps)]


def mean_return(episodes):
    return np.mean([discounted_returns(rewards, GAMMA)[0] for _, _, rewards in episodes])


def learning_from_a_teacher():
    """Copying a teacher who acts at random 30% of the time"""
    world, rng = maze(), np.random.RandomState(0)
    V, Q, _ = plan(world, GAMMA)
    sizes, pupils, shown = [1, 2, 4, 8, 16, 32], [], []
    for _ in range(25):
        lessons = [
            follow(world, lambda s: epsilon_greedy(Q[[s]], 0.3, rng)[0]) for _ in range(max(sizes))
        ]
        shown += lessons
        for size in sizes:
            states, actions, _ = map(np.concatenate, zip(*lessons[:size]))
            policy = imitate(states, actions, world.applicable)
            pupils.append(mean_return(follow(world, policy.__getitem__) for _ in range(10)))
    curve, teacher = np.reshape(pupils, (-1, len(sizes))).mean(axis=0), mean_return(shown)
    print(f"The teacher's mean return is {teacher:.1f}, and the optimum is {V[world.start]:.1f}.")
    print(f"A pupil's is {curve[0]:.1f} after one episode, and {curve[-1]:.1f} after {sizes[-1]}.")

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    axes.semilogx(sizes, curve, "o-", label="pupil (mean of 25)")
    axes.axhline(teacher, color="C3", linestyle="--", label="teacher")
    axes.axhline(V[world.start], color="k", linestyle=":", label="optimal")
    axes.minorticks_off()
    axes.set(xticks=sizes, xticklabels=sizes, xlabel="episodes demonstrated")
    axes.set(ylabel="discounted return from the start", title="A pupil who never sees a reward")
    axes.legend(loc="lower right")
    return figure


if __name__ == "__main__":
    run_experiment(values_and_arrows, ways_to_explore, learning_from_a_teacher)
