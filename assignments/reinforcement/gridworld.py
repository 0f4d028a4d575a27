"""A world to plan and learn in. It is given: there is nothing to write here."""

import numpy as np

# As (rows down, columns right), in the order of the actions: up, right, down, left.
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


class GridWorld:
    """A maze drawn as text: S is the start, # a wall, and each key of `exits` an exit.

    A move is applicable unless a wall or the edge is in its way. With probability `slip` it goes
    to one side or the other, and stays put if that way is blocked. Entering an exit pays its reward
    and ends the episode, and any other step pays `step_reward`.

    P, R and applicable describe the world to a planner. A learner has only reset() and step().
    """

    def __init__(self, rows, exits, step_reward, slip, seed=0):
        self.grid = np.array([list(row) for row in rows])
        self.exits = exits
        self.cells = [cell for cell in np.ndindex(self.grid.shape) if self.grid[cell] != "#"]
        marks = [self.grid[cell] for cell in self.cells]
        self.start = self._state = marks.index("S")
        self._rng = np.random.RandomState(seed)

        n = len(self.cells)
        self.P, self.applicable = np.zeros((n, 4, n)), np.zeros((n, 4), dtype=bool)
        self.R = np.tile([float(exits.get(mark, step_reward)) for mark in marks], (n, 4, 1))
        for s, a in np.ndindex(n, 4):
            if marks[s] not in exits and self._after(s, a) != s:
                self.applicable[s, a] = True
                for turn, chance in [(0, 1 - slip), (1, slip / 2), (-1, slip / 2)]:
                    self.P[s, a, self._after(s, (a + turn) % 4)] += chance

    def _after(self, state, action):
        (row, column), (down, right) = self.cells[state], MOVES[action]
        cell = row + down, column + right
        return self.cells.index(cell) if cell in self.cells else state

    def reset(self):
        """Begin an episode, and return its first state."""
        self._state = self.start
        return self._state

    def step(self, action):
        """Act, and return (next state, reward, whether the next state is terminal)."""
        state = self._state
        if action not in range(4) or not self.applicable[state, action]:
            raise ValueError(f"action {action} is not applicable in state {state}")
        self._state = int(self._rng.multinomial(1, self.P[state, action]).argmax())
        done = not self.applicable[self._state].any()
        return self._state, float(self.R[state, action, self._state]), done
