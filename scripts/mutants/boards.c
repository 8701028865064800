// boards PROBLEM COUNT SEED: valid boards with their answers, each text ended by a zero byte.
// This is the search that decides which mutants are wrong. It shares nothing with tiltbench.
#include <stdio.h>

#include "reference.h"

static unsigned long long state;
static int below(int bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % bound;
}

static void print_tiles(int moves) {
    int large = moves == 5 && below(20) == 0;
    int size = large ? (below(2) ? 20 : 7 + below(13)) : below(30) ? 3 + below(moves == 5 ? 4 : 2) : 1 + below(2);
    int tiles[400], lowest = 1 + below(10), kinds = 1 + below(10), fill = 1 + below(large ? 12 : 10);
    int stripes = below(4) ? 1 : 2 + below(3);
    for (int i = 0; i < size * size; i++) {
        int power = lowest + below(kinds);
        tiles[i] = below(10) < fill ? 1 << (power > 10 ? 1 + below(10) : power) : 0;
        if (i % size % stripes && below(4)) tiles[i] = tiles[i - 1];
    }
    // A few large tiles among small ones make the answer depend on where just those go.
    for (int few = below(2) * below(6), power = 5 + below(6); few >= 0; few--)
        tiles[below(size * size)] = 1 << (few ? power : lowest);
    printf("%d\n", size);
    for (int i = 0; i < size * size; i++) printf("%d%c", tiles[i], (i + 1) % size ? ' ' : '\n');
    printf("%c%d%c", 0, largest_tile(size, tiles, moves, 0), 0);
}

static int inner_cell(const Maze *maze) { return (1 + below(maze->rows - 2)) * 10 + 1 + below(maze->cols - 2); }

static int free_cell(const Maze *maze) {
    for (;;) {
        int at = inner_cell(maze);
        if (at != maze->red && at != maze->blue && maze->cell[at] != 'O') return at;
    }
}

// Random walls, or a corridor dug by a walk that prefers two directions.
static Maze draw_maze(void) {
    Maze maze = {0};
    do maze.rows = below(3) ? 7 + below(4) : 3 + below(8), maze.cols = below(3) ? 7 + below(4) : 3 + below(8);
    while ((maze.rows - 2) * (maze.cols - 2) < 4);
    memset(maze.cell, '#', sizeof maze.cell);
    int dug = below(3) == 0, walls = dug ? 100 : below(50), liked[2] = {STEPS[below(2)], STEPS[2 + below(2)]};
    for (int row = 1; row < maze.rows - 1; row++)
        for (int col = 1; col < maze.cols - 1; col++) maze.cell[row * 10 + col] = below(100) < walls ? '#' : '.';
    maze.cell[maze.red = inner_cell(&maze)] = '.';
    int at = maze.red;
    for (int i = 0, length = dug * (10 + below(40)); i < length; i++) {
        int next = at + (below(8) ? liked[i % 2] : STEPS[below(4)]);
        if (next / 10 % (maze.rows - 1) && next % 10 % (maze.cols - 1)) maze.cell[at = next] = '.';
        else liked[i % 2] *= -1;
    }
    maze.cell[at == maze.red ? free_cell(&maze) : at] = 'O';
    maze.cell[maze.blue = free_cell(&maze)] = '.';
    return maze;
}

static Maze changed(Maze maze) {
    do {
        int at = free_cell(&maze), kind = below(10);
        if (kind == 0) *(char *)memchr(maze.cell, 'O', 100) = '.';
        if (kind == 1) maze.red = at;
        if (kind == 2) maze.blue = at;
        maze.cell[at] = kind == 0 ? 'O' : kind > 2 && maze.cell[at] == '.' ? '#' : '.';
    } while (below(2));
    return maze;
}

static void print_maze(const Maze *maze, int problem) {
    int states, tilts = fewest_tilts(maze, &states);
    if (problem != 15653 && tilts > 10) tilts = -1;
    printf("%d %d\n", maze->rows, maze->cols);
    for (int row = 0; row < maze->rows; row++, putchar('\n'))
        for (int at = row * 10; at < row * 10 + maze->cols; at++)
            putchar(at == maze->red ? 'R' : at == maze->blue ? 'B' : maze->cell[at]);
    printf("%c%d%c", 0, problem == 13459 ? tilts > 0 : tilts, 0);
}

// Climbs towards a chosen answer, with few states or many, and prints ten boards from the way.
static void print_climb(int problem) {
    int wanted = below(3) ? 9 + below(4) : 1 + below(problem == 15653 ? 60 : 14), width = below(3) - 1;
    Maze maze = draw_maze();
    for (int step = 0, best = 1 << 30; step < 300; step++) {
        Maze next = changed(maze);
        int states, cost = abs(fewest_tilts(&next, &states) - wanted) * 1000;
        if (cost + width * states <= best) maze = next, best = cost + width * states;
        if (step % 30 == 0) print_maze(step % 90 ? &maze : &next, problem);
    }
}

int main(int count, char **words) {
    if (count != 4) return 2;
    int problem = atoi(words[1]);
    state = atoi(words[3]) * 100000ULL + problem;
    for (int left = atoi(words[2]); left > 0; left -= problem < 13000 ? 1 : 10)
        problem < 13000 ? print_tiles(problem == 12094 ? 10 : 5) : print_climb(problem);
}
