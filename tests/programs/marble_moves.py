"""A solution of 15644 whose ways are not the alphabetically first. The tests rewrite lines of it."""

import sys

STEPS = {"U": (-1, 0), "R": (0, 1), "L": (0, -1), "D": (1, 0)}
grid = sys.stdin.read().split()[2:]


def find(symbol):
    return next((r, row.index(symbol)) for r, row in enumerate(grid) if symbol in row)


def roll(marble, step, other):
    while grid[marble[0]][marble[1]] != "O":
        ahead = (marble[0] + step[0], marble[1] + step[1])
        if grid[ahead[0]][ahead[1]] == "#" or ahead == other:
            return marble
        marble = ahead
    return None


def solve():
    queue, seen = [(find("R"), find("B"), "")], set()
    for red, blue, moves in queue:
        for letter, step in STEPS.items() if len(moves) < 10 else ():
            new_red = roll(red, step, blue)
            new_blue = roll(blue, step, new_red)
            new_red = new_red and roll(new_red, step, new_blue)
            if new_blue and not new_red:
                return f"{len(moves) + 1} \r\n{moves}{letter}"
            if new_blue and (new_red, new_blue) not in seen:
                seen.add((new_red, new_blue))
                queue.append((new_red, new_blue, moves + letter))
    return -1


print(solve())
